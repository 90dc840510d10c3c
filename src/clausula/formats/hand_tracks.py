"""Hand positions from Kinect and MediaPipe, as CSV with a row for each frame.

Trackers' units are arbitrary, so positions are scaled to metres by the size of the body. Depth is left out: it is on
another scale than the picture's two axes, and MediaPipe only guesses it.
"""

import re
from array import array
from collections.abc import Iterable

import numpy as np

from clausula.formats.document import Document
from clausula.formats.tables.columns import MILLISECONDS, headings, rows
from clausula.formats.values import seconds, shown, speaker_name
from clausula.records.errors import ClausulaError, blame
from clausula.records.gestures import HandMotion
from clausula.runtime.arrays import Floats

LONGEST_TRACK = 24 * 3600.0
_SIDES = ("left", "right")
_KINECT_NAME = re.compile(r"(lh|rh|lw|rw|h|s)([xy])")
_KINECT_JOINTS = {
    "lh": "left hand",
    "rh": "right hand",
    "lw": "left wrist",
    "rw": "right wrist",
    "h": "head",
    "s": "spine",
}
_JOINTS = {
    frozenset(name.split()): name
    for name in (
        "head",
        "spine",
        *(f"{side} {part}" for side in _SIDES for part in ("hand", "wrist", "elbow", "shoulder")),
    )
} | {frozenset({"spine", "mid"}): "spine"}
# An adult's measures in metres.
_LIMBS = (
    ("head", "spine", 0.45),
    ("left shoulder", "left elbow", 0.3),
    ("right shoulder", "right elbow", 0.3),
    ("left shoulder", "right shoulder", 0.35),
)
_SHOULDERS_ABOVE_SPINE = 0.25
_USUAL_REACH = 0.5
_LEAST_VISIBILITY = 0.5
_SLOWEST_FRAME = 1.0


def recognises(document: Document) -> bool:
    return any(axis == "x" and joint.endswith(("hand", "wrist")) for joint, axis in _joint_columns(headings(document)))


def read(document: Document) -> list[HandMotion]:
    """A track for each speaker that the table names, or one for nobody in particular."""
    names = headings(document)
    joints = _joint_columns(names)
    clock = next((index for index, parts in enumerate(names) if {"time", "timestamp", "t"} & set(parts)), None)
    if clock is None:
        raise ClausulaError("a hand track needs a column named time, in seconds or milliseconds")
    who = next((index for index, parts in enumerate(names) if parts in (["speaker"], ["participant"])), None)
    frames: dict[str | None, array[float]] = {}
    for number, cells in rows(document):
        with blame(f"line {number}"):
            values = frames.setdefault(None if who is None else speaker_name(cells[who]), array("d"))
            values.extend(_numbers(cells[index] for index in (clock, *joints.values())))
    motions = []
    for speaker, values in frames.items():
        table = np.array(values).reshape(-1, 1 + len(joints))
        table = table[~np.isnan(table[:, 0])]
        if len(table) < 2:
            break
        times = _in_seconds(table[:, 0], names[clock], is_kinect=["lhx"] in names or ["rhx"] in names)
        motions.append(HandMotion(times, _hands(dict(zip(joints, table.T[1:], strict=True))), speaker))
    if not frames or len(motions) < len(frames):
        raise ClausulaError("a hand track needs at least two timed frames")
    return motions


def _joint_columns(names: list[list[str]]) -> dict[tuple[str, str], int]:
    """Where each joint's x, y and visibility lie, under names such as lhx, X_LEFT_WRIST or right_wrist_x."""
    columns: dict[tuple[str, str], int] = {}
    for index, parts in enumerate(names):
        axis = next((part for part in parts if part in ("x", "y", "visibility")), None)
        if short := _KINECT_NAME.fullmatch("".join(parts)):
            columns.setdefault((_KINECT_JOINTS[short[1]], short[2]), index)
        elif axis and (joint := _JOINTS.get(frozenset(parts) - {axis, "pose", "position"})):
            columns.setdefault((joint, axis), index)
    return columns


def _numbers(cells: Iterable[str]) -> Iterable[float]:
    for cell in cells:
        try:
            value = float(cell)
        except ValueError:
            try:
                spelled = seconds(cell)
            except ClausulaError:
                raise ClausulaError(f"{shown(cell)} is not a number") from None
            value = np.nan if spelled is None else spelled
        yield value if abs(value) < 1e18 else np.nan


def _in_seconds(stamps: Floats, name: list[str], *, is_kinect: bool) -> Floats:
    """A `timestamp` from Kinect, or one that holds a date, is the time of day, and is counted from the first frame."""
    if (np.diff(stamps) < 0).any():
        raise ClausulaError("the times go backwards; frames must be in order, with a speaker column if there are two")
    step = np.median(np.diff(stamps))
    is_milliseconds = bool(MILLISECONDS.intersection(name)) or step > _SLOWEST_FRAME
    times = stamps / 1000 if is_milliseconds else stamps
    if name == ["timestamp"] and (is_kinect or times[0] > LONGEST_TRACK):
        # Kinect recorders write minutes and seconds side by side, so that 5759.99 is followed by 5800.02.
        if is_kinect and is_milliseconds and (times % 100 < 60).all():
            times = times // 10_000 * 3600 + times % 10_000 // 100 * 60 + times % 100
        times = times - times[0]
    if times[0] < 0 or times[-1] > LONGEST_TRACK:
        raise ClausulaError(f"a hand track's times must lie between 0 and {LONGEST_TRACK / 3600:.0f} hours")
    return times


def _hands(columns: dict[tuple[str, str], Floats]) -> Floats:
    """Each hand in metres from the middle of the trunk, with the second axis pointing up."""
    joints = {}
    for joint in {joint for joint, axis in columns if axis == "x" and (joint, "y") in columns}:
        position = np.column_stack([columns[joint, "x"], -columns[joint, "y"]])
        position[columns.get((joint, "visibility"), np.ones(len(position))) < _LEAST_VISIBILITY] = np.nan
        position[(position == 0).all(axis=1)] = np.nan  # how trackers write a joint that they have lost
        if not np.isnan(position).any(axis=1).all():
            joints[joint] = position
    tracked = [next((name for name in (f"{side} hand", f"{side} wrist") if name in joints), None) for side in _SIDES]
    if not any(tracked):
        raise ClausulaError("no frame has both the x and the y of a hand or a wrist")
    hands = np.stack([joints[name] for name in tracked if name], axis=1)
    scale = _units_per_metre(joints, hands)
    shoulders = [joints[name] for name in ("left shoulder", "right shoulder") if name in joints]
    if "spine" in joints:
        # Pictures count downwards, but Kinect's own space counts upwards.
        is_flipped = "head" in joints and np.nanmedian(joints["head"][:, 1]) < np.nanmedian(joints["spine"][:, 1])
        return np.asarray((hands - _steady(joints["spine"])) / scale * (1, -1 if is_flipped else 1))
    if shoulders:
        middle = np.mean([_steady(shoulder) for shoulder in shoulders], axis=0)
        return np.asarray((hands - middle) / scale + (0, _SHOULDERS_ABOVE_SPINE))
    return np.asarray((hands - np.nanquantile(hands, 0.25, axis=(0, 1))) / scale)


def _steady(joint: Floats) -> Floats:
    """A joint's position in every frame, ready to be taken from both hands."""
    seen = np.flatnonzero(~np.isnan(joint).any(axis=1))
    return np.column_stack([np.interp(np.arange(len(joint)), seen, axis) for axis in joint[seen].T])[:, None]


def _units_per_metre(joints: dict[str, Floats], hands: Floats) -> float:
    for one, other, metres in _LIMBS:
        if one in joints and other in joints:
            lengths = np.linalg.norm(joints[one] - joints[other], axis=1)
            # A limb looks shorter when it points at the camera, never longer.
            if len(seen := lengths[lengths > 0]):
                return float(np.quantile(seen, 0.75)) / metres
    low, high = np.nanquantile(hands, (0.02, 0.98), axis=(0, 1))
    return float(np.max(high - low)) / _USUAL_REACH or 1.0
