VISIBLE_TESTS = [
"{\"hidden\": false, \"kind\": \"doctest\", \"code\": \">>> twice(2)\\n4\", \"id\": \"q1#1\", \"name\": \"q1 - 1\", \"question\": \"q1\", \"weight\": 1.0, \"path\": \".whymark/tests/lab/q1_tests.py\"}",
"{\"hidden\": false, \"kind\": \"doctest\", \"code\": \">>> twice(-2)\\n-4\", \"id\": \"q1#2\", \"name\": \"q1 - 2\", \"question\": \"q1\", \"weight\": 1.0, \"path\": \".whymark/tests/lab/q1_tests.py\"}",
]
