"""Turns of (text, start, end, speaker) words, as each recogniser would send them."""

from itertools import accumulate, chain

from format_samples import ms, said


def flat(turns):
    return list(chain.from_iterable(turns))


def plain(word):
    return dict(zip(("text", "start", "end", "speaker"), word, strict=True))


def whole(turn):
    return said(turn), turn[0][1], turn[-1][2], turn[0][3]


def pieces(word):
    """Two tokens, the first with a space before it."""
    text, start, end, _ = word
    return [(f" {text[0]}", start, (start + end) / 2), (text[1:], (start + end) / 2, end)]


def live(turns, message):
    """Each turn as an interim result and then as a final one."""
    return [message(part, part is turn) for turn in turns for part in (turn[:1], turn)]


def speechmatics(words):
    def result(kind, text, start, end, who):
        return {"type": kind, "start_time": start, "end_time": end, "alternatives": [{"content": text, "speaker": who}]}

    results = []
    for text, start, end, who in words:
        results.append(result("word", text.rstrip(".,?"), start, end, who))
        results += [result("punctuation", text[-1], end, end, "UU")] * (text[-1] in ".,?")
    return {"format": "2.9", "results": results}


def elevenlabs(turns):
    noise = {"text": "(a kettle whistles)", "start": 0, "end": 0.1, "type": "audio_event"}
    items = [
        {"text": text, "start": start, "end": end, "type": kind, "speaker_id": who}
        for spoken, start, end, who in flat(turns)
        for text, kind in ((" ", "spacing"), (spoken, "word"))
    ]
    return {"language_code": "eng", "text": f"{noise['text']} {said(flat(turns))}", "words": [noise, *items]}


def azure(turns, phrase, start_key, duration_key, per_second):
    def timed(word):
        return {start_key: round(word[1] * per_second), duration_key: round((word[2] - word[1]) * per_second)}

    return [{**timed(whole(turn)), **phrase(turn, timed)} for turn in turns]


def azure_batch(turn, timed):
    best = {"display": said(turn), "displayWords": [{"displayText": word[0], **timed(word)} for word in turn]}
    return {"speaker": turn[0][3], "channel": 0, "nBest": [best, {"display": "a worse guess at what was said"}]}


def azure_fast(turn, timed):
    return {"speaker": turn[0][3], "text": said(turn), "words": [{"text": word[0], **timed(word)} for word in turn]}


def azure_sdk(turn, timed):
    words = [{"Word": word[0].rstrip(".,?"), **timed(word)} for word in turn]
    return {"RecognitionStatus": "Success", "SpeakerId": turn[0][3], "NBest": [{"Display": said(turn), "Words": words}]}


def ibm(turns):
    def message(turn, is_final):
        best = {"transcript": said(turn), "timestamps": [list(word[:3]) for word in turn]}
        labels = [{"from": start, "to": end, "speaker": who, "final": False} for _, start, end, who in turn]
        return {"result_index": 0, "results": [{"final": is_final, "alternatives": [best]}], "speaker_labels": labels}

    return live(turns, message)


def assemblyai_live(turns):
    def message(turn, is_final):
        words = [{"text": text, "start": ms(start), "end": ms(end)} for text, start, end, _ in turn]
        return {"type": "Turn", "turn_order": 0, "end_of_turn": is_final, "speaker_label": turn[0][3], "words": words}

    twice = [sent for each in live(turns, message) for sent in [each] * (1 + each["end_of_turn"])]
    return [{"type": "Begin", "id": "x"}, *twice, {"type": "Termination"}]


def deepgram_live(turn, is_final):
    words = [{"word": text, "start": start, "end": end, "speaker": who} for text, start, end, who in turn]
    return {"is_final": is_final, "channel": {"alternatives": [{"transcript": said(turn), "words": words}]}}


def aws_live(turn, is_final):
    items = [{"Content": text, "StartTime": start, "EndTime": end, "Speaker": who} for text, start, end, who in turn]
    return {"Transcript": {"Results": [{"IsPartial": not is_final, "Alternatives": [{"Items": items}]}]}}


def google_live(turns):
    """With speakers asked for, each result has all the words so far."""

    def message(words):
        items = [{"word": w[0], "startTime": f"{w[1]}s", "endTime": f"{w[2]}s", "speakerLabel": w[3]} for w in words]
        return {"results": [{"alternatives": [{"words": items}], "isFinal": True}]}

    guess = {"results": [{"alternatives": [{"transcript": "a guess"}], "stability": 0.1}]}
    return [each for words in accumulate(turns) for each in (guess, message(words))]


def rev_live(turn, is_final):
    elements = [{"type": "text", "value": text, "ts": start, "end_ts": end} for text, start, end, _ in turn]
    return {"type": "final" if is_final else "partial", "speaker": turn[0][3], "elements": elements}


def parakeet(turn):
    tokens = [dict(zip(("text", "start", "end"), piece, strict=True)) for word in turn for piece in pieces(word)]
    return {"text": said(turn), "tokens": tokens}


def sherpa(turn, is_final):
    tokens, began = [piece for word in turn for piece in pieces(word)], turn[0][1]
    return {
        "text": said(turn),
        "tokens": [text.replace(" ", "▁") for text, *_ in tokens],
        "timestamps": [start - began for _, start, _ in tokens],
        "durations": [end - start for _, start, end in tokens],
        "start_time": began,
        "is_final": is_final,
    }


def funasr(turn):
    return {"text": said(turn), "spk": turn[0][3], "timestamp": [[ms(start), ms(end)] for _, start, end, _ in turn]}


def nemo(turn):
    began = turn[0][1]
    words = [{"word": text, "start": start - began, "end": end - began} for text, start, end, _ in turn]
    row = {"audio_filepath": "a.wav", "offset": began, "duration": turn[-1][2] - began, "speaker": turn[0][3]}
    return {**row, "text": "the reference is something else", "pred_text": said(turn), "word": words}


def whisper_in_milliseconds(turn):
    return {"speaker": turn[0][3], "words": [{"word": w[0], "start": ms(w[1]), "end": ms(w[2])} for w in turn]}


# Each name begins with that of the format.
DIALECTS = {
    "Speechmatics": lambda turns: speechmatics(flat(turns)),
    "Speechmatics live": lambda turns: live(
        turns,
        lambda turn, final: {"message": "AddTranscript" if final else "AddPartialTranscript", **speechmatics(turn)},
    ),
    "ElevenLabs": elevenlabs,
    "Azure batch": lambda turns: {
        "recognizedPhrases": azure(turns, azure_batch, "offsetInTicks", "durationInTicks", 1e7)
    },
    "Azure fast": lambda turns: {
        "combinedPhrases": [{"text": said(flat(turns))}],
        "phrases": azure(turns, azure_fast, "offsetMilliseconds", "durationMilliseconds", 1000),
    },
    "Azure SDK": lambda turns: azure(turns, azure_sdk, "Offset", "Duration", 1e7),
    "IBM": ibm,
    "AssemblyAI live": assemblyai_live,
    "Deepgram live": lambda turns: [*live(turns, deepgram_live), {"type": "UtteranceEnd", "channel": [0, 1]}],
    "AWS live": lambda turns: live(turns, aws_live),
    "Google live": google_live,
    "Rev live": lambda turns: [{"type": "connected"}, *live(turns, rev_live)],
    "Vosk transcriber": lambda turns: {
        "monologues": [{"speaker": {"id": turn[0][3], "name": None}, "terms": [*map(plain, turn)]} for turn in turns]
    },
    "Parakeet": lambda turns: {"text": said(flat(turns)), "sentences": [*map(parakeet, turns)]},
    "sherpa-onnx": lambda turns: live(turns, sherpa),
    "FunASR": lambda turns: [{"key": "a", "text": said(flat(turns)), "sentence_info": [*map(funasr, turns)]}],
    "NeMo": lambda turns: [*map(nemo, turns)],
    "Whisper JSON in milliseconds": lambda turns: {"segments": [*map(whisper_in_milliseconds, turns)]},
}
WITHOUT_SPEAKERS = {"Parakeet", "sherpa-onnx"}
