import unittest

from calc import add
from helper import ONE


class CalcTest(unittest.TestCase):
    def test_small(self):
        self.assertEqual(add(ONE, 2), 3)

    def test_negative(self):
        self.assertEqual(add(ONE, -2), -1)
