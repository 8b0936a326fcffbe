"""Small inputs on which well-known libraries go wrong or disagree, with the right answers."""

import json
from pathlib import Path

HARD_CASES = {
    case["id"]: case for case in json.loads(Path(__file__).with_name("hard-cases.json").read_text())
}
