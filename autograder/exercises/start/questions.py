from autograder.checking import Question

QUESTIONS = (
    Question(
        "q_tree_parts",
        right="c",
        why="Inner nodes ask, branches answer, and leaves decide.",
        wrong={
            "a": "The root is where every row starts. In this tree it asks about the outlook.",
            "b": "A branch is one answer to a question, such as sunny. It leads on to a node.",
            "d": "An inner node asks a question, and passes the row further down.",
        },
        nudge="Follow any path in the drawing until it stops. What is that last box called?",
    ),
    Question(
        "q_tennis_day",
        right="b",
        why="Rain leads to the question about wind, and a weak wind leads to yes. The high "
        "humidity would have mattered only on a sunny day.",
        wrong={
            "a": "Humidity is asked only on the sunny branch. Which branch does this day take?",
            "c": "The rain branch does not end in a leaf. There is another question to answer.",
            "d": "Look for temperature in the drawing. Does the tree ever ask about it?",
        },
        nudge="Put your finger on the root, and answer only the questions that you meet.",
    ),
    Question(
        "q_count_rules",
        right=5,
        why="One rule for each leaf: two below sunny, one for overcast and two below rain.",
        wrong={
            2: "That is the number of classes. Several rules can end in the same one.",
            3: "That is the number of questions. A rule is a whole path, from the root to its end.",
            7: "That is the number of branches. A rule may run along more than one.",
            8: "That is the number of nodes. Only some of them end a path.",
            14: "That is the number of days. Several days can follow the same rule.",
        },
        nudge="Each rule is one path from the root. Where can a path end?",
    ),
    Question(
        "q_half_marks",
        right="c",
        why="Right on the ordinary cases earns half. Mend the edge case and run the check again "
        "for the rest: there is no limit on tries.",
        wrong={
            "a": "That is for an answer that fails an ordinary case.",
            "b": "Edge cases count too. The check says nearly, and not right.",
            "d": "Hints and tries are free. Only the answer that you save is marked.",
        },
        nudge="Look at the table of verdicts, at the line for nearly.",
    ),
    Question(
        "q_risk_change",
        right="d",
        why="At 30 she takes the other branch of the root, where the question is about smoking. "
        "One birthday changes the prediction: a threshold is a sharp edge.",
        wrong={
            "a": "At 29 she is not asked about smoking, so that changes nothing.",
            "b": "79 is still below 80, so she takes the same branch.",
            "c": "She is on the lighter branch already, and would stay there.",
        },
        nudge="Find her path first. Which change sends her down a different branch?",
    ),
    Question(
        "q_rule_bug",
        right="a",
        why="A rule needs every condition on its path. This one holds only for people under 30: "
        "a non-smoker of 45 who weighs 90 kg is low risk.",
        wrong={
            "b": "The drawing says `>=`, so a weight of exactly 80 does take the yes branch.",
            "c": "Nobody is asked about both weight and smoking. Trace the path to this leaf.",
            "d": "Try it on a non-smoker of 45 who weighs 90 kg. What does the tree say?",
        },
        nudge="Start at the root, and list every answer on the way to that leaf.",
    ),
)
