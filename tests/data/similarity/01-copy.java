// My own solution to the maze.
import java.util.Scanner;

class Maze
{
  public static void main(final String[] argv)
  {
    Maze m = new Maze(new Scanner(System.in));
    System.out.println(m.go() ? m.answer : "Impossible!");
  }

  /* Depth-first search. */
  boolean dfs(int y, int x, String acc)
  {
    if (y < 0 || x < 0 || y >= this.map.length || x >= this.map[0].length) return false;
    if (this.seen[y][x] || this.map[y][x] == 'R') return false; // a wall
    this.seen[y][x] = true;
    if (this.map[y][x] == 'M') { this.answer = acc; return true; }
    return dfs(y - 1, x, acc + "n")
        || dfs(y, x + 1, acc + "e")
        || dfs(y + 1, x, acc + "s")
        || dfs(y, x - 1, acc + "w");
  }

  boolean go()
  {
    for (int y = 0; y < map.length; y++)
      for (int x = 0; x < map[y].length; x++)
        if (map[y][x] == 'S') return dfs(y, x, "");
    return false;
  }

  Maze(Scanner keyboard)
  {
    final int h = keyboard.nextInt();
    final int w = keyboard.nextInt();
    map = new char[h][w];
    seen = new boolean[h][w];
    for (int y = 0; y < h; y++) map[y] = keyboard.next().toCharArray();
  }

  String answer = "";
  boolean[][] seen;
  char[][] map;
}
