import unittest

import bill


class BillTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(bill.total([250, 750]), 1000)
