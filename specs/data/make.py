"""Writes the synthetic data of the example specs."""

import csv
from pathlib import Path
from random import Random

random = Random(2027)
attendance = Random(2028)


def pick(**weights):
    return random.choices(list(weights), list(weights.values()))[0].replace("_", " ")


def write(name, rows, delimiter=","):
    with Path(__file__).with_name(name).open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, rows[0], delimiter=delimiter, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def classes_missed(has_failed):
    stays_away = attendance.random() < (0.35 if has_failed else 0.03)
    return attendance.randint(9, 16) if stays_away else round(attendance.triangular(0, 8, 1))


def student(number):
    level, job = pick(beginner=4, intermediate=4, advanced=2), pick(no=5, part_time=3, full_time=2)
    shift = pick(morning=1, evening=4) if job == "full time" else pick(morning=50, noon=3, afternoon=30, evening=17)
    chances = {"spreadsheets": 0.7, "python": 0.2 if level == "beginner" else 0.55, "sql": 0.3}
    skills, fees = ([skill for skill, chance in chances.items() if random.random() < chance], pick(yes=93, no=7))
    risk = (
        0.1 + 0.6 * (job == "full time" and level == "beginner") + 0.5 * (fees == "no") + 0.15 * (level == "beginner")
    )
    laptop = pick(yes=97, no=3)
    grade = round(random.uniform(2, 4.9) if random.random() < risk else random.uniform(5, 9.8), 1)
    return {
        "Student ID": f"S{number:04}",
        "What is your level?": level,
        "Which shift do you attend?": shift,
        "Do you work beside your studies?": job,
        "Which of these have you used?": ";".join(skills) or "none",
        "Are your fees paid?": fees,
        "Do you own a laptop?": laptop,
        "Classes missed": classes_missed(has_failed=grade < 5),
        "Final grade": grade,
    }


def learner(number):
    devices = {"phone": 0.9, "laptop": 0.6, "tablet": 0.25, "e-reader": 0.02}
    return {
        "Email": f"learner{number}@example.org",
        "Level": pick(beginner=5, intermediate=3, advanced=2),
        "When do you study?": pick(morning=2, noon=2, afternoon=30, evening=66),
        "Age": round(random.triangular(17, 64, 26)),
        **{f"Which devices do you use? - {name}": name * (random.random() < p) for name, p in devices.items()},
        "Language of instruction": pick(Vietnamese=97, English=3),
        "How did you hear of us?": pick(friend=40, search=30, social=28, radio=2),
        "Fax number": "n/a" * (random.random() < 0.2),
    }


def pupil(number):
    """Each skill is rarely mastered without those that it builds on."""
    builds_on = {
        "counting": [],
        "adding": ["counting"],
        "multiplying": ["adding"],
        "fractions": ["multiplying"],
        "shapes": [],
        "area": ["shapes", "multiplying"],
        "percentages": ["fractions"],
    }
    mastered = {}
    for skill, earlier in builds_on.items():
        mastered[skill] = int(random.random() < (0.75 if all(mastered[s] for s in earlier) else 0.04))
    return {"id": f"p{number}", **mastered}


def later_student(number):
    """A year on, the form rewords one question, drops another, and offers a weekend shift."""
    answers = student(number)
    answers["Do you have a job?"] = answers.pop("Do you work beside your studies?")
    del answers["Do you own a laptop?"]
    return answers | ({"Which shift do you attend?": "weekend"} if random.random() < 0.15 else {})


def exam_record(answers):
    """A student as the registry has them: a few short columns, and a result in place of the grade."""
    return {
        "Student ID": answers["Student ID"],
        "Level": answers["What is your level?"],
        "Job": answers["Do you work beside your studies?"],
        "Fees paid": answers["Are your fees paid?"],
        "Classes missed": answers["Classes missed"],
        "Result": "fail" if answers["Final grade"] < 5 else "pass",
    }


if __name__ == "__main__":
    students = [student(number) for number in range(1, 601)]
    write("university.csv", students)
    write("exam.csv", [exam_record(answers) for answers in students])
    write("newcomers.csv", [student(number) | {"Final grade": ""} for number in range(601, 641)])
    write("signup.csv", [learner(number) for number in range(1, 301)])
    write("skills.csv", [pupil(number) for number in range(1, 201)], delimiter=";")
    write("university-later.csv", [later_student(number) for number in range(1, 501)])
