#include <bits/stdc++.h>
using namespace std;
int main(int argc, char** argv) {
    ifstream in(argv[1]);
    int h, b;
    in >> h >> b;
    vector<string> k(h);
    for (auto& z : k) in >> z;
    cout << "Höhle (" << h << " x " << b << "):\n";
    for (auto& z : k) cout << "  " << z << endl;
    int sy = 0, sx = 0, my = -1, mx = -1;
    for (int y = 0; y < h; y++) for (int x = 0; x < b; x++) if (k[y][x] == 'S') { sy = y; sx = x; }
    int dy[] = {-1, 1, 0, 0}, dx[] = {0, 0, 1, -1};
    vector<vector<int>> von(h, vector<int>(b, -1));
    queue<pair<int, int>> q;
    q.push({sy, sx});
    while (!q.empty()) {
        int y = q.front().first, x = q.front().second;
        q.pop();
        if (k[y][x] == 'M') { my = y; mx = x; break; }
        for (int d = 0; d < 4; d++) {
            int v = y + dy[d], u = x + dx[d];
            if (v < 0 || u < 0 || v >= h || u >= b) continue;
            if (k[v][u] == 'R' || k[v][u] == 'S' || von[v][u] != -1) continue;
            von[v][u] = d;
            q.push({v, u});
        }
    }
    string weg;
    while (my >= 0 && k[my - dy[von[my][mx]]][mx - dx[von[my][mx]]] != 'S') {
        int d = von[my][mx];
        weg += "nsew"[d];
        if (k[my][mx] == '.') k[my][mx] = '*';
        my -= dy[d];
        mx -= dx[d];
    }
    reverse(weg.begin(), weg.end());
    cout << "Ergebnis:\n";
    for (auto& z : k) cout << "  " << z << endl;
    if (my < 0) cout << "Es gibt keinen Weg." << endl;
    else cout << "Weg: " << weg << endl;
}
