"""Which model detects, given a language, a file or neither. Every interface chooses here."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lightverb.analysis.detector.methods.encoder.detector import EncoderDetector
from lightverb.analysis.detector.methods.encoder.head import multilingual
from lightverb.analysis.detector.methods.encoder.word_vectors import require_encoder
from lightverb.analysis.detector.methods.joint.detector import JointDetector
from lightverb.analysis.detector.model import Model, untrained_model
from lightverb.analysis.detector.model_file import load_model, pack_model, parse_model, read_model, shipped_model
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.language.profile import language_code, load_profile
from lightverb.warehouse.manifest import ENCODER_DETECTOR, LIST_DETECTOR

# Given in place of a model's file.
WITH_ENCODER, LIST_ALONE = Path(ENCODER_DETECTOR), Path(LIST_DETECTOR)


class Choice(NamedTuple):
    model: Model
    # Its file's content.
    packed: bytes


def choose_model(language: str | None, path: Path | None, threshold: float | None = None) -> Choice:
    """The model at `path`, else the one that ships for the language, which is by default English."""
    language = (
        language_code(language) if language is not None and path in (None, WITH_ENCODER, LIST_ALONE) else language
    )
    packed = packed_model(language or "en", path)
    model = parse_model(packed, str(path))
    if language not in (None, model.language) and language_code(language) != model.language:
        raise LightverbError(f"The model is for {model.language!r}, not {language!r}. Name one of the two.")
    return Choice(model.with_threshold(threshold), packed)


def model_beside_list(language: str | None, path: Path | None, has_list: bool) -> Path | None:
    """`path`, or the user's list alone where no model is named and none ships."""
    if path == LIST_ALONE and not has_list:
        raise LightverbError("The model `list` finds only the pairs that you accept. Name them with --judgements.")
    lacks_model = path is None and not shipped_model(language_code(language or "en")).is_file()
    return LIST_ALONE if has_list and lacks_model else path


def packed_model(language: str, path: Path | None) -> bytes:
    """A language that no model ships for gets the encoder's multilingual head."""
    if path == LIST_ALONE:
        return pack_model(untrained_model(language, load_profile(language)), preset=0)
    if path == WITH_ENCODER:
        require_encoder()
    elif path or shipped_model(language).is_file():
        return read_model(path or shipped_model(language))
    else:
        require_encoder(
            f"No model ships for {language!r}. Train one with `lightverb detector train` and name its file, or use the "
            "encoder, which serves any language."
        )
    return _with_encoder(language)


@lru_cache(4)
def _with_encoder(language: str) -> bytes:
    """The whole head is in it, so that a snapshot's copy needs nothing of the release."""
    if shipped_model(language).is_file():
        model = load_model(shipped_model(language))
        assert isinstance(model.detector, JointDetector)
        detector, credit = EncoderDetector.shipped(model.detector), f"{model.credit} The head: {multilingual().credit}"
    else:
        model = untrained_model(language, load_profile(language))
        detector, credit = EncoderDetector.shipped(None), multilingual().credit
    return pack_model(model.model_copy(update={"detector": detector, "credit": credit}), preset=0)
