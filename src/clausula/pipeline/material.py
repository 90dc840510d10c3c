"""The name under which the gesture recipe imports `LabelledSpeech`."""

from clausula.pipeline.labelled_speech import LabelledSpeech

Material = LabelledSpeech
