#include <bits/stdc++.h>
using namespace std;
struct Game {
    vector<string> b;
    deque<int> bag;
    int up[64];
    int root(int x) { return up[x] == x ? x : root(up[x]); }
    void link(int x, int y) { up[root(x)] = root(y); }
    void draw() {
        cout << "   A B C D E F G H\n";
        for (int r = 0; r < 8; r++) {
            cout << r + 1 << ":";
            for (char ch : b[r]) cout << ' ' << ch;
            cout << '\n';
        }
    }
    int step() {
        for (int c = 0; c < 8; c++) for (int r = 7; r >= 0; r--)
            if (b[r][c] == '.') { b[r][c] = '0' + bag[0]; bag.push_back(bag[0]); bag.pop_front(); }
        draw();
        iota(up, up + 64, 0);
        set<int> hit;
        for (int r = 0; r < 8; r++) for (int c = 0; c < 8; c++) {
            int p = r * 8 + c;
            if (c < 6 && b[r][c] == b[r][c + 1] && b[r][c] == b[r][c + 2]) for (int k = 0; k < 3; k++) { link(p + k, p); hit.insert(p + k); }
            if (r < 6 && b[r][c] == b[r + 1][c] && b[r][c] == b[r + 2][c]) for (int k = 0; k < 3; k++) { link(p + 8 * k, p); hit.insert(p + 8 * k); }
        }
        if (hit.empty()) return 0;
        map<int, int> size;
        for (int p : hit) { size[root(p)]++; b[p / 8][p % 8] = '*'; }
        draw();
        for (int c = 0; c < 8; c++) {
            string s;
            for (int r = 0; r < 8; r++) if (b[r][c] != '*') s += b[r][c];
            s = string(8 - s.size(), '.') + s;
            for (int r = 0; r < 8; r++) b[r][c] = s[r];
        }
        draw();
        int t[] = {10, 15, 20, 30, 40, 70, 100}, pts = 0;
        for (auto e : size) pts += e.second < 10 ? t[e.second - 3] : 50 * (e.second - 7);
        cout << "Punkte: " << pts << endl;
        return pts;
    }
};
int main() {
    Game g;
    int n, v, sum = 0;
    cin >> n >> n;
    g.b.assign(8, "");
    for (int i = 0; i < 64; i++) { cin >> v; g.b[i / 8] += v ? '0' + v : '.'; }
    cin >> n;
    while (n-- && cin >> v) g.bag.push_back(v);
    while ((v = g.step()) > 0) sum += v;
    cout << "Gesamt: " << sum << endl;
}
