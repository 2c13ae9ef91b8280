import sys

said = sys.stdin.read().split()
if len(said) != 1 or not said[0].isdigit():
    sys.exit(43)
if said != open(sys.argv[2]).read().split():
    open(sys.argv[3] + "score.txt", "w").write("1")
sys.exit(42)
