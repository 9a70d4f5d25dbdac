"""Minors whose determinants and criteria were computed from the definitions, apart from symtrek.

`l_1_2` is λ₁₂, `e_1_1` a noise cumulant and `m_1_1` a noise moment.
"""

from typing import NamedTuple


class Known(NamedTuple):
    name: str
    graph: str
    moments: bool
    sides: list
    determinant: str
    system_as_printed: bool
    system_on_signed_sides: bool


KNOWN = [
    Known(
        "example-8a",
        "1->4; 1->6; 1->7; 2->6; 2->8; 3->5; 3->8; 4->5",
        False,
        [[4], [5]],
        "l_1_4**2*l_4_5*e_1_1 + l_4_5*e_4_4",
        True,
        True,
    ),
    Known(
        "example-8b",
        "1->4; 1->6; 1->7; 2->6; 2->8; 3->5; 3->8; 4->5",
        False,
        [[5], [6], [7]],
        "l_1_4*l_1_6*l_1_7*l_4_5*e_1_1_1",
        True,
        True,
    ),
    Known(
        "example-8c",
        "1->4; 1->6; 1->7; 2->6; 2->8; 3->5; 3->8; 4->5",
        False,
        [[5], [6], [8]],
        "0",
        False,
        False,
    ),
    Known(
        "example-17a",
        "1->4; 1->6; 1->7; 2->6; 2->8; 3->5; 3->8; 4->5",
        False,
        [[4, 6], [7, 8]],
        "l_1_4*l_1_7*l_2_6*l_2_8*e_1_1*e_2_2",
        True,
        True,
    ),
    Known(
        "example-17b",
        "1->4; 1->6; 1->7; 2->6; 2->8; 3->5; 3->8; 4->5",
        False,
        [[4, 6], [5, 8], [7, 8]],
        "l_1_4**2*l_1_7*l_2_6*l_2_8**2*l_4_5*e_1_1_1*e_2_2_2",
        True,
        True,
    ),
    Known(
        "chain-refutes-18",
        "1->2; 2->3",
        False,
        [[2, 3], [1, 2], [1, 2]],
        "2*l_1_2*l_2_3*e_1_1_1*e_2_2_2",
        False,
        True,
    ),
    Known("chain-reordered", "1->2; 2->3", False, [[1, 2], [2, 3], [1, 2]], "0", False, False),
    Known(
        "figure-4-refutes-18",
        "7->9; 8->9; 9->1; 9->2; 7->3; 7->5; 8->4; 8->6",
        False,
        [[1, 2], [3, 4], [5, 6]],
        "2*l_7_9*l_8_9*l_9_1*l_9_2*l_7_3*l_7_5*l_8_4*l_8_6*e_7_7_7*e_8_8_8",
        False,
        True,
    ),
    Known("refutes-15", "1->3; 2", False, [[2, 3], [1, 2], [1, 2]], "l_1_3*e_1_1_1*e_2_2_2", True, True),
    Known(
        "refutes-32",
        "1->2; multi(1,3)",
        False,
        [[1, 2], [1, 3], [1, 3]],
        "2*l_1_2*e_1_1_1*e_1_3_3 - 2*l_1_2*e_1_1_3**2",
        False,
        True,
    ),
    Known(
        "refutes-33-mixed", "multi(1,2,3,4)", False, [[1, 2], [3, 4]], "e_1_3*e_2_4 - e_1_4*e_2_3", True, True
    ),
    Known("refutes-33-canonical-dag", "5->1; 5->2; 5->3; 5->4", False, [[1, 2], [3, 4]], "0", False, False),
    Known("remark-25-smallest", "1->3; 2->3; 3->4", False, [[1, 4], [2, 4], [3, 4]], "0", False, False),
    Known(
        "remark-25-reordered",
        "1->3; 2->3; 3->4",
        False,
        [[3, 4], [1, 4], [2, 4]],
        "-2*l_1_3**2*l_2_3**2*l_3_4**3*e_1_1_1*e_2_2_2",
        False,
        True,
    ),
    Known(
        "remark-25-three-tops",
        "7->1; 7->3; 7->5; 8->1; 8->4; 8->6; 9->2; 9->3; 9->6",
        False,
        [[1, 2], [3, 4], [5, 6]],
        "0",
        False,
        False,
    ),
    Known(
        "figure-8-as-drawn",
        "7->10; 10->1; 10->3; 7->5; 8->11; 11->1; 11->3; 8->6; 9->2; 9->4; 9->6",
        False,
        [[1, 2], [3, 4], [5, 6]],
        "l_7_10**2*l_10_1*l_10_3*l_7_5*l_9_2*l_9_4*l_9_6*e_7_7_7*e_9_9_9",
        True,
        True,
    ),
    Known(
        "refutes-41",
        "1->2; 2->3",
        True,
        [[2, 3], [1, 2], [1, 2]],
        "2*l_1_2*l_2_3*m_1_1_1*m_2_2_2",
        False,
        True,
    ),
    Known(
        "refutes-40",
        "1->2",
        True,
        [[1, 2], [1, 2], [1, 2], [1, 2], [1, 2]],
        "6*l_1_2*m_1_1_1**2*m_2_2**2 + 2*m_1_1*m_1_1_1*m_2_2*m_2_2_2 + m_1_1_1_1_1*m_2_2_2_2_2",
        True,
        True,
    ),
    Known("refutes-42-order-4", "1->2; 3; 4", True, [[1, 2], [2, 3], [2, 4], [3, 4]], "0", True, True),
    Known(
        "refutes-42-if-order-5",
        "1->2; 2->3",
        True,
        [[2, 3], [1, 2], [1, 2], [1, 2], [1, 2]],
        "6*l_1_2**2*l_2_3*m_1_1_1**2*m_2_2**2 + 4*l_1_2*l_2_3*m_1_1*m_1_1_1*m_2_2*m_2_2_2 + "
        "2*l_1_2*l_2_3*m_1_1_1_1_1*m_2_2_2_2_2 + 6*l_2_3*m_1_1**2*m_2_2_2**2",
        False,
        True,
    ),
    Known(
        "refutes-42-and-43-order-5",
        "1; 2; 3; 4",
        True,
        [[1, 2], [1, 2], [3, 4], [3, 4], [3, 4]],
        "0",
        True,
        True,
    ),
    Known(
        "refutes-42-and-43-order-6",
        "1; 2; 3; 4",
        True,
        [[1, 2], [1, 2], [1, 2], [3, 4], [3, 4], [3, 4]],
        "0",
        True,
        True,
    ),
    Known(
        "figure-14a",
        "9->11; 10->11; 11->1; 11->2; 9->3; 9->5; 9->7; 10->4; 10->6; 10->8",
        True,
        [[1, 2], [3, 4], [5, 6], [7, 8]],
        "0",
        False,
        False,
    ),
]
