from autograder.checking import Question

QUESTIONS = (
    Question(
        "q_wrong_guesses",
        right=0.3,
        why="You always say apple, so the 2 oranges and the pear catch you out: 3 draws in 10.",
        wrong={
            0.7: "That is how often you are right. How often are you wrong?",
            0.2: "The oranges catch you out, but they are not the only fruit that does.",
            3: "That is a number of fruit. What share of the bag is it?",
            30: "That is a percentage. Give a share, between 0 and 1.",
        },
        nudge="Decide what you would guess. Then count the fruit that would prove you wrong.",
    ),
    Question(
        "q_surprise_bits",
        right=5,
        why="Halving goes 32, 16, 8, 4, 2, 1: five steps, and log₂ 32 = 5.",
        wrong={
            -5: "That is the logarithm of the share. A surprise is never negative.",
            32: "That is how many equally likely things there are. How many halvings leave one?",
            1 / 32: "That is the pear's share. The surprise counts the halvings that lead to it.",
            16: "That is what is left after one halving. Count the halvings.",
            6: "Count the steps between the numbers, not the numbers themselves.",
        },
        nudge="Start at 32 and halve until you reach 1, counting the steps.",
    ),
    Question(
        "q_entropy_by_hand",
        right=1.5,
        why="½ × 1 bit for the apples, and ¼ × 2 bits each for the orange and the pear.",
        wrong={
            5: "You added the surprises. Weight each by its class's share first.",
            1.667: "That is the plain mean of the three surprises. Apples come up more often.",
            1.585: "That would be right if the three fruits were equally common.",
            -1.5: "Check the sign: a surprise is never negative, so neither is an average of them.",
            1.04: "That comes from the natural logarithm, ln. Bits need base 2.",
            0.452: "That comes from a calculator's log key, which is base 10. Bits need base 2.",
            1: "There are three classes, and each adds a term.",
        },
        nudge="Make a table with a line for each fruit: share, surprise, share times surprise.",
        tolerance=0.005,
    ),
    Question(
        "q_pure_group",
        right=0,
        why="Yes has a share of 1 and a surprise of log₂ 1 = 0. No is never drawn, and adds "
        "nothing. You knew the label before you looked.",
        wrong={
            1: "That is the share of yes. How surprised are you by something that is certain?",
            2: "That is log₂ 4, which would be right for four different labels. These are alike.",
            4: "That is the number of labels. Entropy depends only on the shares.",
            0.5: "Two classes are named, but are they equally likely to be drawn?",
        },
        nudge="How many yes-or-no questions do you need to find out which label was drawn?",
    ),
    Question(
        "q_entropy_bug",
        right="c",
        why="Yes comes up three times as often as no: ¾ × 0.415 + ¼ × 2 = 0.811 bits.",
        wrong={
            "a": "Bits need base 2, and the working uses it: a share of ¼ is two halvings.",
            "b": "A rare class is the more surprising one, so these are the right way round.",
            "d": "One yes-or-no question settles which of two classes it is. Can the average "
            "be 1.208?",
        },
        nudge="Imagine drawing from this group 100 times. How often do you meet each surprise?",
    ),
    Question(
        "q_doubled_group",
        right="a",
        why="18 of 28 is the same share as 9 of 14, and entropy sees only shares. It says how "
        "mixed a group is, and nothing of how big.",
        wrong={
            "b": "The counts double. Do counts appear in the formula?",
            "c": "One more bit would mean twice as many classes. There are still two.",
            "d": "The size doubles, but so does each count. Work out the new shares.",
        },
        nudge="Work out the share of yes before and after.",
    ),
    Question(
        "q_gini_by_hand",
        right=0.375,
        why="A match has a chance of 9/16 + 1/16 = 10/16, which leaves 6/16.",
        wrong={
            0.625: "That is the chance that the two draws match.",
            0.25: "That is the share of oranges. Gini impurity is about two draws.",
            0.1875: "That is apple and then orange. The draws can also differ the other way round.",
            0.5: "The first fruit goes back, so the second draw has the same shares as the first.",
            0.811: "That is the entropy. Gini impurity uses squares.",
        },
        nudge="Find the chance of two apples and the chance of two oranges. What is left?",
        tolerance=0.0051,
    ),
    Question(
        "q_most_mixed",
        right="d",
        why="Four equal shares give log₂ 4 = 2 bits. More classes raise entropy only so far as "
        "they are really likely to be drawn.",
        wrong={
            "a": "It is the biggest bag, but size does not count. An even mix of two is 1 bit.",
            "b": "It has the most classes, but you would say apple and nearly always be right.",
            "c": "An even mix of three is log₂ 3 = 1.585 bits. Another bag beats that.",
        },
        nudge="An even mix of k classes has log₂ k bits, and an uneven one has less.",
    ),
)
