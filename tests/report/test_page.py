"""The page for hearing and correcting a result, driven in headless Chromium."""

import json
import random
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from builders import RATE, timed_words, voice, write_wav
from tier_builders import result_of

from clausula.formats import native
from clausula.formats.audio import AudioArray, AudioFile
from clausula.formats.document import Document
from clausula.records.errors import ClausulaError
from clausula.records.gestures import Gesture
from clausula.records.recording import Recording, Segmentation
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.report import transcript
from clausula.report.transcript_sound import Excerpt

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

WORDS = timed_words("is it done yet |? we hope so |", "Ann") + timed_words("mm-hm |b", "Bob", start=0.4)
PROBABILITIES = {"done": 0.45, "yet": 0.7, "hope": 0.1}
SAMPLES = voice([(0, 1), (1.8, 2.55)], 3)
TEXTS = ["Is it done yet?", "Mm-hm.", "We hope so."]


def talk(**recording):
    return result_of(Recording(tuple(WORDS), **recording), probabilities=PROBABILITIES)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1000, "height": 700})


@pytest.fixture
def show(tab, tmp_path):
    """Opens a result's page, and fails the test if it logs an error or asks for anything but itself."""
    problems = []
    path = tmp_path / "talk.html"
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: (
            message.type == "error" and "ERR_FILE" not in message.text and problems.append(message.text)
        ),
        "request": lambda request: request.url.startswith(("blob:", tmp_path.as_uri())) or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(result):
        path.write_text(transcript.write([result], path), encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield open_page
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def texts(page):
    return page.locator(".text").all_text_contents()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON").click()
    assert download.value.suggested_filename == "talk.corrected.json"
    return download.value.path().read_text(encoding="utf-8")


def heard(page, action):
    """Where the audio starts and stops after an action."""
    page.evaluate("""() => {
        const audio = document.querySelector("audio");
        const time = (event) => new Promise((done) => audio.addEventListener(event, () => done(audio.currentTime)));
        window.heard = Promise.all([time("play"), time("pause")]);
    }""")
    action()
    return page.evaluate("Promise.race([window.heard, new Promise((done) => setTimeout(done, 20000))])")


def has_colour(page, name):
    """Whether the timeline has a pixel in one of the style sheet's colours."""
    script = """async (name) => {
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        const colour = parseInt(getComputedStyle(document.body).getPropertyValue(name).slice(1), 16);
        const canvas = document.getElementById("lanes");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && ((red << 16) | (data[at + 1] << 8) | data[at + 2]) === colour);
    }"""
    return page.evaluate(script, name)


def test_units_are_shown_by_speaker_and_type_and_download_unchanged(show):
    page = show(talk())
    assert texts(page) == TEXTS
    assert page.locator(".speaker").all_text_contents() == ["Ann", "Bob", "Ann"]
    assert page.locator(".type").all_text_contents() == ["question", "backchannel", "statement"]
    assert json.loads(downloaded(page)) == json.loads(native.write([talk()]))


def test_keyboard_edits_undo_and_survive_a_reload(show):
    page = show(talk())
    press(page, "ArrowRight", "ArrowRight", "s", "2")
    assert texts(page) == ["Is it done?", "Mm-hm.", "Yet?", "We hope so."]
    press(page, "ArrowRight", "j")
    corrected = ["Is it done?", "Mm-hm.", "Yet we hope so."]
    assert texts(page) == corrected
    page.reload()
    assert texts(page) == corrected
    press(page, *["Control+z"] * 4)
    assert texts(page) == TEXTS
    page.reload()
    press(page, *["Control+Shift+z"] * 3)
    assert texts(page) == corrected
    assert texts(show(replace(talk(), model="another"))) == TEXTS


def test_mouse_edits_download_as_json_that_reads_back_and_is_scored(show, cli, tmp_path):
    page = show(talk())
    page.get_by_text("We hope so.").click()
    page.locator("[aria-current] .gap").nth(1).click()
    page.get_by_role("button", name="incomplete").click()
    page.locator(".unit").first.click()
    page.get_by_role("button", name="Join with next").click()
    text = downloaded(page)
    (recording,) = native.read(Document(text))
    assert [(unit.text, unit.type, unit.start, unit.end, unit.confidence) for unit in recording.saved.units] == [
        ("Is it done yet we hope...", "incomplete", 0, 2.3, 1),
        ("Mm-hm.", "backchannel", 0.4, 0.65, 1),
        ("So.", "statement", 2.3, 2.55, 1),
    ]
    assert sorted(word[:4] for word in recording.words) == sorted(word[:4] for word in WORDS)
    (tmp_path / "corrected.json").write_text(text)
    (tmp_path / "result.json").write_text(native.write([talk()]))
    outcome = cli("evaluate", tmp_path / "corrected.json", tmp_path / "result.json", "--to", "json")
    figures = {name.lower(): value for name, value in json.loads(outcome.out)[-1].items()}
    assert figures["f1"] == pytest.approx(200 / 3, abs=0.1)


def test_after_random_edits_the_rows_match_a_fresh_page_and_undo_restores_all(show):
    chance = random.Random(0)
    words = [
        Word(f"w{index}", index, index + 1, chance.choice("ABC"), chance.choice([None, None, "question"]))
        for index in range(430)
    ]
    page = show(result_of(words))
    before = texts(page)
    moves = ["s", "s", "j", "3", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowUp", "Control+z"]
    type_fast = """(keys) => keys.forEach((key) => document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key: key.split("+").pop(), ctrlKey: key.includes("+"), bubbles: true })))"""
    page.evaluate(type_fast, ["End", *chance.choices(moves, k=250)])
    rows = "[...document.querySelectorAll('.unit')].map((row) => [row.textContent, [...row.classList].sort()])"
    edited = page.evaluate(rows)
    (recording,) = native.read(Document(downloaded(page)))
    assert [unit.text for unit in recording.saved.units] == texts(page) != before
    assert sorted(word[:4] for word in recording.words) == sorted(word[:4] for word in words)
    page.reload()
    assert page.evaluate(rows) == edited
    page.evaluate(type_fast, ["Control+z"] * 250)
    assert texts(page) == before


def test_the_least_certain_boundary_comes_first(show):
    page = show(talk())
    for key, word in (("n", "“done”: 45%"), ("n", "“yet”: 70%"), ("n", "“hope”: 10%"), ("Shift+n", "“yet”")):
        press(page, key)
        expect(page.get_by_role("status")).to_contain_text(word)


def test_a_click_plays_its_unit_and_the_tracks_are_drawn_in_both_schemes(show):
    page = show(talk(audio=AudioArray.of(SAMPLES, RATE), gestures=(Gesture(0.2, 0.9, "Ann", "point"),)))
    start, stop = heard(page, page.get_by_text("We hope so.").click)
    assert (start, stop) == (pytest.approx(1.8, abs=0.1), pytest.approx(2.55, abs=0.3))
    assert page.evaluate("document.querySelector('audio').duration") == pytest.approx(3, abs=0.04)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert [has_colour(page, name) for name in ("--wave", "--pitch", "--doubt")] == [True] * 3


def test_a_page_holds_only_the_audio_that_its_words_cover(show):
    late = [word._replace(start=word.start + 10, end=word.end + 10) for word in WORDS]
    late.append(Word("Bye", 22, 22.5, "Bob", "statement"))
    result = result_of(Recording(tuple(late), audio=AudioArray.of(voice([(0, 30)], 30), RATE)))
    excerpt = np.hstack(list(Excerpt.around(result.recording.audio, result.units).blocks()))[0]
    assert len(excerpt) == 16.5 * RATE
    assert [excerpt[second * RATE :][:RATE].any() for second in (0, 5, 7, 10, 12)] == [True, True, False, False, True]
    page = show(result)
    assert page.evaluate("document.querySelector('audio').duration") == pytest.approx(16.5, abs=0.04)
    start, stop = heard(page, page.get_by_text("We hope so.").click)
    assert (start, stop) == (pytest.approx(3.8, abs=0.1), pytest.approx(4.55, abs=0.3))
    assert has_colour(page, "--pitch")


def test_long_audio_is_linked_and_can_be_chosen_if_it_has_moved(show, tmp_path, monkeypatch):
    monkeypatch.setattr(transcript, "LONGEST_EMBEDDED", 1)
    sound = write_wav(tmp_path / "a #1.wav", SAMPLES)
    page = show(talk(audio=AudioFile(sound)))
    assert heard(page, page.get_by_text("Mm-hm.").click)[0] == pytest.approx(0.4, abs=0.1)
    moved = sound.rename(tmp_path / "moved.wav")
    page.reload()
    expect(page.locator("#unplayable")).to_be_visible()
    page.locator("#audio-file").set_input_files(moved)
    assert heard(page, page.get_by_text("Mm-hm.").click)[0] == pytest.approx(0.4, abs=0.1)


def test_markup_in_words_and_names_stays_text(show):
    markup = ["</script><script>document.title='x'</script>", "<!--<script>", "<img src=x>", "$script", "&amp;"]
    words = [Word(text, index, index + 1, "<b>A</b>") for index, text in enumerate(markup)]
    page = show(result_of(Recording(tuple(words), gestures=(Gesture(0, 1, None, markup[0]),))))
    assert texts(page) == [" ".join(markup) + "."]
    assert page.locator("main b, main img, main script").count() == 0
    assert [word["text"] for word in json.loads(downloaded(page))["units"][0]["words"]] == markup


def test_untimed_words_can_be_corrected(show):
    page = show(result_of([word._replace(start=None, end=None) for word in WORDS]))
    press(page, "s")
    units = json.loads(downloaded(page))["units"]
    assert [(unit["text"], unit["start"]) for unit in units[:2]] == [("Is.", None), ("It done yet?", None)]


def test_units_of_audio_alone_split_between_their_stretches(show):
    unit = Unit(None, 0, 2.55, None, 1.0, probabilities=(0.4, 1.0), stretches=(Word("", 0, 1), Word("", 1.8, 2.55)))
    page = show(Segmentation(Recording(audio=AudioArray.of(SAMPLES, RATE)), (unit,)))
    press(page, "s")
    units = native.read(Document(downloaded(page)))[0].saved.units
    assert [(unit.start, unit.end, unit.words, len(unit.stretches)) for unit in units] == [
        (0, 1, (), 1),
        (1.8, 2.55, (), 1),
    ]


def test_a_result_with_no_units_says_so(show):
    page = show(result_of(Recording(audio=AudioArray.of(SAMPLES[:0], RATE))))
    press(page, "s", "j", "n", "1", "ArrowDown", "Space", "+", "Control+z")
    expect(page.get_by_text("No speech was found.")).to_be_visible()


def test_the_policy_forbids_every_request():
    policy = re.search(r'Content-Security-Policy" content="([^"]*)"', transcript.write([talk()], None))[1]
    assert policy.startswith("default-src 'none';")
    assert not re.search(r"unsafe|http|file:|\*", re.sub(r"'sha256-\S+'", "", policy))
    with pytest.raises(ClausulaError, match="one recording"):
        transcript.write([talk(), talk()], None)
