import java.util.*;

public class Route {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        in.nextInt();
        int w = in.nextInt() + 1;
        String all = "";
        while (in.hasNext()) all += in.next() + "R";
        int[] before = new int[all.length()];
        Arrays.fill(before, -1);
        int start = all.indexOf('S'), goal = all.indexOf('M');
        ArrayList<Integer> order = new ArrayList<>(List.of(start));
        for (int k = 0; k < order.size(); k++) {
            for (int jump : new int[] {1, -1, w, -w}) {
                int to = order.get(k) + jump;
                if (to < 0 || to >= before.length || before[to] >= 0 || all.charAt(to) == 'R') continue;
                before[to] = order.get(k);
                order.add(to);
            }
        }
        String result = "";
        for (int at = goal; at >= 0 && at != start && before[at] >= 0; at = before[at]) {
            int gap = at - before[at];
            result = (gap == 1 ? "e" : gap == -1 ? "w" : gap > 0 ? "s" : "n") + result;
        }
        System.out.println(result);
    }
}
