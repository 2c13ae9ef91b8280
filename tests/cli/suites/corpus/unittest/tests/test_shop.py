import contextlib
import io
import unittest

from shop import Cart, Size, price


class Prices(unittest.TestCase):
    def test_each(self):
        for count, expected in [(0, 0), (1, 3), (9, 27), (10, 28)]:
            with self.subTest(count=count):
                self.assertEqual(price(Size.LARGE, count), expected)

    def test_negative(self):
        self.assertRaises(ValueError, price, Size.SMALL, -1)

    @unittest.expectedFailure
    def test_free(self):
        self.assertEqual(price(Size.SMALL, 1), 0)


class Carts(unittest.TestCase):
    def setUp(self):
        self.cart = Cart()
        self.addCleanup(lambda: self.assertLess(self.cart.total(), 4))

    def test_prints(self):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.cart.add(Size.LARGE)
        self.assertIn("1 in", printed.getvalue())

    def test_total(self):
        self.cart.add(Size.SMALL)
        self.assertAlmostEqual(self.cart.total(), 1)
