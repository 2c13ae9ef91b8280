package hw3;

public class Main {
    public static void main(String[] args) throws Exception {
        show(new CaveExplorer());
        show(new CaveExplorer("./src/cave_layout.txt"));
    }

    static void show(CaveExplorer explorer) {
        System.out.print(explorer);
        explorer.solve();
        System.out.print(explorer);
        System.out.println("The way to the pool is " + explorer.getPath() + ".");
    }
}
