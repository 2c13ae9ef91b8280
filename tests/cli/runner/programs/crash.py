def descend(depth):
    return descend(depth + 1) + 1  # /* overflow */


def look(cells):
    return cells[5]  # /* index */


what = input()
if what == "overflow":
    descend(0)
if what == "index":
    look([])
if what == "null":
    None.append(1)  # /* null */
if what == "loop":
    for _ in range(10**9): pass  # /* loop */
if what == "memory":
    kept = [b"x" * 2**20 + bytes(n) for n in range(1024)]
if what == "caught":
    try:
        look([])
    except IndexError:
        import traceback
        traceback.print_exc()
print("ok")
exit()  # noqa: PLR1722 - students do this, and it needs what `site` supplies.
