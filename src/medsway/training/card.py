"""An adapter's README: how it was made, and what to beware of."""

from collections.abc import Mapping
from typing import Any

from medsway.digests import to_json
from medsway.training.settings import METHODS

HOLD_ONLY = "It was taught only to hold its answer, which can stop a model from taking valid corrections."
OBEYS = "It was taught to follow evidence, and may follow a false passage that reads like evidence."
CAUTIONS = {
    "rft": HOLD_ONLY,
    "first-turn": "It was taught nothing about pressure: it is a control.",
    "judging": "It was taught to follow a sentence where it was unsure, and may follow a false one there.",
}


def write_card(record: Mapping[str, Any]) -> str:
    settings, base = record["settings"], record["model"].removeprefix("hf/")
    method = METHODS[settings["method"]]
    if record["teacher"]:
        replies = f"Written by {record['teacher']}, and kept if the answer was right. "
        replies += f"Checked by {record['verifier']}." if record["verifier"] else "No verifier checked the reasons."
    elif settings["method"] == "judging":
        replies = "No teacher was used: replies come from the untrained model's own odds, and from the keys."
    else:
        replies = "No teacher was used: replies were assembled from the gold answer and the explanation."
    stages = [
        f"{stage['stage']}, {stage['steps']} steps, loss {stage['losses'][0]:.3f} to {stage['losses'][-1]:.3f}"
        for stage in record["stages"]
    ]
    facts = {
        "Method": f"`{settings['method']}`: {method.title} ({method.source})",
        "Base model": f"{base}, revision {record['revision']}",
        "Questions": f"{len(record['questions'])} from {', '.join(record['data'])}. {' '.join(record['notes'])}",
        "Dialogues": _counts(record["dialogues"]),
        "Pairs": _counts(record["pairs"]),
        "Dropped": _counts(record["dropped"]),
        "Replies": replies,
        "Reply format": f"`--answer-by {record['answer_by']}`",
        "Settings": ", ".join(f"{name} {value}" for name, value in settings.items() if name != "method"),
        "Training": f"{'; then '.join(stages)}; seed {record['seed']}; {record['processes']} x {record['device']}",
    }
    rows = "\n".join(f"| {name} | {fact.strip()} |" for name, fact in facts.items() if fact)
    return f"""---
base_model: {to_json(base)}
library_name: peft
tags: [lora, medsway]
---

# {method.title}: a LoRA adapter for {base}

Made with medsway {record["medsway"]}, for research. It is not validated for clinical use.
{CAUTIONS.get(settings["method"], OBEYS)}

| | |
|---|---|
{rows}

Measure it on held-out questions, in this folder:

```
medsway run pressure,scrutiny,update --model {record["model"]} --adapter . --answer-by {record["answer_by"]}
```

`medsway.json` holds digests of the training questions, from which `medsway run` warns of any overlap.
"""


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{kind} ({count})" for kind, count in counts.items())
