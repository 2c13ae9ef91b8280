#include <iostream>
#include <map>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> a(n);
    for (auto &s : a) cin >> s;
    map<pair<int, int>, string> best;
    queue<pair<int, int>> q;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (a[i][j] == 'S') q.push({i, j}), best[{i, j}] = "";
    int dx[] = {1, -1, 0, 0}, dy[] = {0, 0, 1, -1};
    while (!q.empty()) {
        auto [x, y] = q.front();
        q.pop();
        if (a[x][y] == 'M') cout << best[{x, y}] << endl;
        for (int k = 0; k < 4; k++) {
            int u = x + dx[k], v = y + dy[k];
            if (u < 0 || v < 0 || u >= n || v >= m || a[u][v] == 'R' || best.count({u, v})) continue;
            best[{u, v}] = best[{x, y}] + "snew"[k];
            q.push({u, v});
        }
    }
}
