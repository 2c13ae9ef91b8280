import java.io.IOException;

/** Finds the way from the start of a cave to its mirror pool. */
public class CaveExplorer {
    /** Builds the built-in cave that the handout describes. */
    public CaveExplorer() {
    }

    /** Reads a cave from a file. */
    public CaveExplorer(String fileName) throws IOException {
    }

    /** Returns the current layout, with a line end after each row. */
    @Override
    public String toString() {
        return "";
    }

    /** Searches the cave, and returns whether the pool can be reached. */
    public boolean solve() {
        return false;
    }

    /** Returns the moves that solve() found, or "" when there is no path. */
    public String getPath() {
        return "";
    }

    /** For two or more explorers, prints the starting layout, the final layout and the path. */
    public static void main(String[] args) throws IOException {
    }
}
