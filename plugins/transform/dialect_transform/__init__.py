"""The transform dialect. To define a transform op, derive it from `TransformOp` or `TransformEachOp`."""

from dialect_transform.attached import *
from dialect_transform.base import *
from dialect_transform.bodies import *
from dialect_transform.conversion import *
from dialect_transform.debug import *
from dialect_transform.dialect import *
from dialect_transform.failures import *
from dialect_transform.handle_ops import *
from dialect_transform.handles import *
from dialect_transform.matchers import *
from dialect_transform.named_sequences import *
from dialect_transform.navigation import *
from dialect_transform.pdl_matching import *
from dialect_transform.predicates import *
from dialect_transform.registered_pass import *
from dialect_transform.rewriting import *
from dialect_transform.sequences import *
from dialect_transform.state import *
from dialect_transform.to_llvm import *
from dialect_transform.tracking import *
from dialect_transform.tuning import *
