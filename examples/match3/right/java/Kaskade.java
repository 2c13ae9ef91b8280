import java.util.*;

public class Kaskade {
    static final int[] TABELLE = {10, 15, 20, 30, 40, 70, 100, 150};
    static int[][] feld;
    static final Deque<Integer> farben = new ArrayDeque<>();

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println("********\nMatch-3, Version 2\n********");
        System.out.print("Bitte 8 Zeilen eingeben: ");
        feld = new int[in.nextInt()][in.nextInt()];
        for (int[] zeile : feld) Arrays.setAll(zeile, s -> in.nextInt());
        for (int n = in.nextInt(); n > 0; n--) farben.add(in.nextInt());

        int summe = 0;
        for (List<BitSet> gruppen = fuellen(); !gruppen.isEmpty(); gruppen = fuellen()) {
            BitSet weg = new BitSet();
            gruppen.forEach(weg::or);
            zeigen(new BitSet());
            zeigen(weg);
            fallen(weg);
            zeigen(new BitSet());
            int punkte = 0;
            for (BitSet gruppe : gruppen) {
                int n = gruppe.cardinality();
                int wert = n <= 10 ? TABELLE[n - 3] : 150 + 50 * (n - 10);
                System.out.println("  Gruppe mit " + n + " Steinen: " + wert);
                punkte += wert;
            }
            System.out.printf(Locale.GERMANY, "Punkte: %,d%n", punkte);
            summe += punkte;
        }
        zeigen(new BitSet());
        System.out.printf(Locale.GERMANY, "Insgesamt %,d Punkte%n", summe);
    }

    /** Fills the board, and returns the groups that it then has. */
    static List<BitSet> fuellen() {
        for (int s = 0; s < 8; s++)
            for (int z = 7; z >= 0; z--)
                if (feld[z][s] == 0) farben.add(feld[z][s] = farben.remove());
        List<BitSet> gruppen = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            if (i % 8 < 6) dreier(gruppen, i, 1);
            if (i / 8 < 6) dreier(gruppen, i, 8);
        }
        return gruppen;
    }

    static void dreier(List<BitSet> gruppen, int start, int schritt) {
        BitSet neu = new BitSet();
        for (int i = start; i <= start + 2 * schritt; i += schritt) {
            if (feld[i / 8][i % 8] != feld[start / 8][start % 8]) return;
            neu.set(i);
        }
        for (BitSet alt : new ArrayList<>(gruppen))
            if (alt.intersects(neu) && gruppen.remove(alt)) neu.or(alt);
        gruppen.add(neu);
    }

    static void fallen(BitSet weg) {
        weg.stream().forEach(i -> {
            for (int z = i / 8; z > 0; z--) feld[z][i % 8] = feld[z - 1][i % 8];
            feld[0][i % 8] = 0;
        });
    }

    static void zeigen(BitSet weg) {
        for (int i = 0; i < 64; i++) {
            int farbe = feld[i / 8][i % 8];
            System.out.print(weg.get(i) ? "* " : farbe == 0 ? "_ " : farbe + " ");
            if (i % 8 == 7) System.out.println();
        }
        System.out.println();
    }
}
