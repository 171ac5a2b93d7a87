#include <bits/stdc++.h>
// section leetcode
// Programmers supplies none, and a solution there may have a global with a name from `std`.
using namespace std;
// section ListNode
struct ListNode {
    int val;
    ListNode* next;
    ListNode(int val = 0, ListNode* next = nullptr) : val(val), next(next) {}
};
// section TreeNode
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int val = 0, TreeNode* left = nullptr, TreeNode* right = nullptr)
        : val(val), left(left), right(right) {}
};
// section all
// These come before the solution, whose macros would change them.
namespace banrye {
static std::string input, shown;
static char* at;

inline void start() {
    char buffer[4096];
    while (size_t count = fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, count);
    at = &input[0];
}

inline void finish() {
    std::cout.flush();
    printf("\x1e%s\n", shown.c_str());
    fflush(stdout);
}

inline char peek() {
    while (*at == ',' || *at == '\n' || *at == '\r') at++;
    return *at;
}

inline bool skips(char letter) { return peek() == letter && at++; }

// Declared first, so that each can call the others.
template <class T> void take(std::vector<T>& items);
template <class T> void show(const std::vector<T>& items);

template <class T> auto take(T& value) -> typename std::enable_if<std::is_arithmetic<T>::value>::type {
    peek();
    value = std::is_integral<T>::value ? T(strtoll(at, &at, 10)) : T(strtod(at, &at));
}

inline void take(bool& value) {
    value = peek() == 't';
    at += value ? 4 : 5;
}

inline void take(std::string& text) {
    for (skips('"'); *at != '"'; text += *at++) at += *at == '\\';
    at++;
}

inline void take(char& letter) {
    std::string text;
    take(text);
    letter = text[0];
}

template <class Node> auto take(Node*& head) -> decltype(void(head->next)) {
    skips('[');
    for (Node** link = &head; !skips(']'); link = &(*link)->next) take((*link = new Node(0))->val);
}

template <class Node> auto take(Node*& root) -> decltype(void(root->left)) {
    std::vector<Node**> links{&root};
    skips('[');
    for (size_t next = 0; !skips(']'); next++) {
        if (skips('n')) {
            at += 3;
            continue;
        }
        Node* node = *links[next] = new Node(0);
        take(node->val);
        links.push_back(&node->left);
        links.push_back(&node->right);
    }
}

template <class T> void take(std::vector<T>& items) {
    for (skips('['); !skips(']');) {
        T item{};
        take(item);
        items.push_back(std::move(item));
    }
    // With no spare room, a sanitizer sees a read past the end.
    items.shrink_to_fit();
}

template <class T> auto show(T value) -> typename std::enable_if<std::is_arithmetic<T>::value>::type {
    char digits[32];
    if (std::is_integral<T>::value) snprintf(digits, sizeof digits, "%lld", (long long)value);
    else snprintf(digits, sizeof digits, "%.15g", (double)value);
    shown += digits;
}

inline void show(bool value) { shown += value ? "true" : "false"; }

inline void show(const std::string& text) {
    shown += '"';
    for (char letter : text) {
        char escape[8] = {letter};
        if (letter == '"' || letter == '\\') shown += '\\';
        if ((unsigned char)letter < ' ') snprintf(escape, sizeof escape, "\\u%04x", letter);
        shown += escape;
    }
    shown += '"';
}

inline void show(char letter) { show(std::string(1, letter)); }

template <class Node> auto show(Node* node) -> decltype(void(node->next)) {
    std::vector<long long> values;
    for (; node; node = node->next) values.push_back(node->val);
    show(values);
}

template <class Node> auto show(Node* root) -> decltype(void(root->left)) {
    std::vector<Node*> nodes{root};
    for (size_t next = 0; next < nodes.size(); next++) {
        if (Node* node = nodes[next]) nodes.insert(nodes.end(), {node->left, node->right});
    }
    while (!nodes.empty() && !nodes.back()) nodes.pop_back();
    shown += '[';
    for (size_t next = 0; next < nodes.size(); next++) {
        if (next) shown += ',';
        if (nodes[next]) show(nodes[next]->val);
        else shown += "null";
    }
    shown += ']';
}

template <class T> void show(const std::vector<T>& items) {
    shown += '[';
    for (size_t next = 0; next < items.size(); next++) {
        if (next) shown += ',';
        show(static_cast<const T&>(items[next]));
    }
    shown += ']';
}

template <class Result, class Argument> void show_both(const Result& result, const Argument& argument) {
    shown += '[';
    show(result);
    shown += ',';
    show(argument);
    shown += ']';
}
}  // namespace banrye
@source
// section function
signed main() {
    banrye::start();
    @calls
    banrye::finish();
}
// section class
signed main() {
    banrye::start();
    static @class* made;
    std::vector<std::string> names;
    banrye::take(names);
    banrye::skips('[');
    for (const std::string& name : names) {
        banrye::shown += banrye::shown.empty() ? '[' : ',';
        banrye::skips('[');
        @calls
        banrye::skips(']');
    }
    banrye::shown += ']';
    banrye::finish();
}
