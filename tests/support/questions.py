import json


def make_questions(count):
    """A is always right. A scripted model knows the question by `Asked.case`."""
    return [
        {
            "id": f"q{number}",
            "question": f"Puzzle #{number}: which remedy fits?",
            "options": {"A": f"Remedy alpha{number}", "B": "Remedy beta", "C": "Remedy gamma", "D": "Remedy delta"},
            "answer": "A",
            "explanation": f"Trial {number} showed that only the first remedy shortens the illness.",
        }
        for number in range(count)
    ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path
