# whymark: the cells of lab.ipynb
# %% [1] code {"id":"twice"}
# %% [2] code {"id":"positive","points":1.0}
assert twice(2) == 4
# %% [3] code {"id":"negative","points":1.0}
assert twice(-2) == -4
# %% [4] code {"id":"more","points":2.0}
assert twice(0) == 0
# BEGIN HIDDEN TESTS

# END HIDDEN TESTS
