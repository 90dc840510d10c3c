"""`align` and `segment_many`, with their arguments checked as those of the other public functions are."""

from clausula.batch import many
from clausula.segmenting import aligning
from clausula.segmenting.type_checks import type_checked

align = type_checked(aligning.align)
segment_many = type_checked(many.segment_many)
# Pickle looks a function up in its module, and must find this very object there.
align.__module__ = segment_many.__module__ = __name__
