"""The recognisers whose JSON is read, the strict before the lenient."""

from clausula.formats.captions import json3
from clausula.formats.reader import Reader
from clausula.formats.recognisers import assemblyai, aws, deepgram, gentle, google, rev, vosk, whisper, whisper_cpp
from clausula.formats.tables import table

JSON_READERS = (
    Reader("AWS", aws.recognises, aws.read, by_machine=True, diarised=True),
    Reader("Deepgram", deepgram.recognises, deepgram.read, by_machine=True, diarised=True),
    Reader("Google", google.recognises, google.read, by_machine=True, diarised=True),
    Reader("AssemblyAI", assemblyai.recognises, assemblyai.read, by_machine=True, diarised=True),
    Reader("Rev", rev.recognises, rev.read, by_machine=True, diarised=True),
    Reader("Gentle", gentle.recognises, gentle.read),
    Reader("YouTube json3", json3.recognises, json3.read, by_machine=True),
    Reader("whisper.cpp", whisper_cpp.recognises, whisper_cpp.read, by_machine=True),
    Reader("Vosk", vosk.recognises, vosk.read, by_machine=True),
    Reader("Whisper JSON", whisper.recognises, whisper.read, by_machine=True, diarised=True),
    Reader("JSON word list", table.recognises_list, table.read_list),
)
