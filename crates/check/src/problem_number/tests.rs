use super::*;

fn number_in(path: &str, source: &str) -> Result<u32, WhyUnnumbered> {
    numbered("Baekjoon", path, source).map(|found| found.number)
}

fn numbered(repository: &str, path: &str, source: &str) -> Result<Numbered, WhyUnnumbered> {
    let root = tempfile::tempdir().unwrap();
    let repository = root.path().join(repository);
    let file = repository.join(path);
    std::fs::create_dir_all(repository.join(".git")).unwrap();
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, source).unwrap();
    number_of(&file)
}

#[test]
fn the_usual_layouts_give_their_number() {
    for (path, number) in [
        ("백준/Silver/1072.\u{2005}게임/게임.py", 1072),
        (
            "\u{1107}\u{1162}\u{11a8}\u{110c}\u{116e}\u{11ab}/1072/B.py",
            1072,
        ),
        ("백준/Gold/12100. 2048 （Easy）/2048 （Easy）.py", 12100),
        (
            "백준/Gold/1234. LeetCode Generator/LeetCode Generator.py",
            1234,
        ),
        ("백준/Gold/12100/2048 (Easy).py", 12100),
        ("1100/1072 게임.py", 1072),
        ("1072.cpp", 1072),
        ("1072.cpp14.cpp", 1072),
        ("1072번 게임.cc", 1072),
        ("boj_1072_name.py", 1072),
        ("boj_12100_2048.py", 12100),
        ("BOJ1072.java", 1072),
        ("B1072.java", 1072),
        ("Baekjoon02636_2.cpp", 2636),
        ("1072/Main.java", 1072),
        ("2011/Main.java", 2011),
        ("1000/main.cpp", 1000),
        ("1072/src/main.rs", 1072),
        ("1072/kim.py", 1072),
        ("1000/1072.py", 1072),
        ("class3101/1072.py", 1072),
        ("x9cf2/1072.py", 1072),
        ("게임_1072/Main.java", 1072),
        ("1000-1999/1072.py", 1072),
        ("2023/1072.py", 1072),
        ("2023-01-05/230105_1072.py", 1072),
        ("leetcode/boj/1072.py", 1072),
        ("swea_and_boj/1072.py", 1072),
    ] {
        assert_eq!(number_in(path, "print(input())"), Ok(number), "{path}");
    }
}

#[test]
fn the_first_lines_may_name_the_problem() {
    for head in [
        "# https://www.acmicpc.net/problem/1072",
        "// boj.kr/1072",
        "/*\r\n * 백준 1072번: 게임 (2023)\r\n */",
        "\u{feff}# BOJ #1072",
    ] {
        assert_eq!(number_in("game.py", head), Ok(1072), "{head}");
    }
    assert_eq!(number_in("12100_2048.py", "# BOJ 12100"), Ok(12100));
    let shared = "# http://boj.kr/1352cf0a7b3d4e5f8a9b0c1d2e3f4a5b";
    assert_eq!(number_in("1072/main.py", shared), Ok(1072));
    assert_eq!(number_in("백준/1072. 게임/게임.py", "# BOJ 2011"), Ok(1072));
    assert_eq!(number_in("a.py", "n = 1072"), Err(WhyUnnumbered::NoNumber));
}

#[test]
fn another_judges_number_is_never_taken() {
    for (path, source) in [
        ("프로그래머스/2/17684. 압축/압축.py", ""),
        ("SWEA/D3/1072. 이름/이름.py", ""),
        ("sw_expert_academy/1072_name.py", ""),
        ("boj/LeetCode1072.cpp", ""),
        ("1072_swea.py", ""),
        ("poj/1072/Main.java", ""),
        ("1072C.cpp", ""),
        (
            "1072.js",
            "// The input is already sorted.\nvar f = function(a) { return a; };",
        ),
        ("1072/C.cpp", ""),
        (
            "1072-flip-columns/1072-flip-columns.py",
            "class Solution:\n  pass",
        ),
        ("boj/17684.py", "def solution(text):\n  return 1"),
        ("1072.py", "for t in range(int(input())): print(f'#{t} 1')"),
        ("1072.py", "# https://codeup.kr/problem.php?id=1072"),
        ("S1072.java", "package swea.d3;"),
    ] {
        let found = number_in(path, source);
        let is_refused = matches!(
            found,
            Err(WhyUnnumbered::OtherJudge(_) | WhyUnnumbered::FunctionStyle)
        );
        assert!(is_refused, "{path}: {found:?}");
    }
}

#[test]
fn years_dates_helpers_and_contradictions_give_no_number() {
    for path in [
        "2023/dijkstra.py",
        "2023-01-05/main.py",
        "SCPC_2021-Round1.cpp",
        "20231105.py",
        "0812.py",
        "1000-1999/util.py",
    ] {
        assert_eq!(number_in(path, ""), Err(WhyUnnumbered::NoNumber), "{path}");
    }
    assert_eq!(number_in("1072/gen.py", ""), Err(WhyUnnumbered::Helper));
    assert_eq!(
        number_in("백준/1072. 게임/gen.py", ""),
        Err(WhyUnnumbered::Helper)
    );
    let dated = Err(WhyUnnumbered::Several([1072, 1205].into()));
    assert_eq!(number_in("1205/1072 게임.py", ""), dated);
    let both = Err(WhyUnnumbered::Several([2048, 12101].into()));
    assert_eq!(number_in("12101/2048.py", ""), both);
    assert_eq!(number_in("12101_2048.py", ""), both);
    let linked = "// acmicpc.net/problem/12101\nclass Boj2048 {}";
    assert_eq!(number_in("Boj2048.java", linked), both);
    assert_eq!(number_in("2048.py", "# boj.kr/12101"), both);
}

#[test]
fn a_number_counts_only_if_the_source_bears_it_out() {
    let is_run = |path, source| numbered("code", path, source).unwrap().objection.is_none();
    let solution = "# 1072\nprint(int(input()))";
    for (path, source) in [
        ("1072.py", solution),
        ("1000.py", solution),
        (
            "1072.py",
            "\"\"\"[1072] A game.\"\"\"\nprint(input())  # 1072",
        ),
        ("game_1072.py", solution),
        ("1072/kim.py", solution),
        ("boj/sum_1000.py", solution),
        ("2557.py", "print('Hello World!')"),
        ("2557/main.py", "print('Hello World!')"),
        ("boj_1072.py", "print(input('x: '))"),
        ("백준/1072. 게임/게임.py", ""),
        (
            "Main_1072_game.java",
            "class Main_1072_game { new Scanner(System.in); println(1); }",
        ),
        (
            "wrong_once_1072.c",
            "int main() { scanf(\"%d\", &x); puts(\"0\"); }",
        ),
    ] {
        assert!(is_run(path, source), "{path}");
    }
    let cleans = "import os\nos.remove(name)\nprint('gone')";
    for (path, source) in [
        ("tools/keep_last_1000.py", cleans),
        ("boj/tools/keep_last_1000.py", cleans),
        ("tools/1000.py", cleans),
        ("백준/1072. 게임/clean.py", cleans),
        (
            "get_boj_1072.py",
            "import requests\nprint(input('Number: '))",
        ),
        ("get.py", "# acmicpc.net/problem/1072\nimport requests"),
        (
            "prune_1234.py",
            "import sys, shutil\nprint(sys.stdin.read())",
        ),
        ("first_1000_primes.py", solution),
        ("wrap_1234.py", "print(input()[:1234])"),
        ("2048.py", "while best < 2048: print(input())"),
        ("port_8081.py", "# reads stdin\nprint(input('Host: '))"),
        ("1072/notes.py", "print(1)"),
        ("1072.py", "SIZE = 3"),
    ] {
        assert!(!is_run(path, source), "{path}");
    }
}
