//! Reads files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::cannot;
use crate::error::EnvironmentError;
use banrye_engine::Error;

/// Reads to the end, but no more than `most` bytes of something endless.
pub fn read_at_most(reader: impl Read, most: u64, name: &str) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = reader.take(most + 1).read_to_end(&mut bytes);
    read.map_err(cannot(format_args!("read {name}")))?;
    if bytes.len() as u64 > most {
        let name = name.into();
        return Err(EnvironmentError::TooLarge { name, most }.into());
    }
    Ok(bytes)
}

pub fn read_file(path: &Path, most: u64) -> Result<Vec<u8>, Error> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(cannot(format_args!("open {name}")))?;
    read_at_most(file, most, &name)
}

/// Text with line feeds, from UTF-8, CP949, or UTF-16 with its byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = (detector.guess(Some(b"kr"), Utf8Detection::Allow)).decode(bytes);
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    }
}

/// An input or answer as a judge would send it, whatever editor saved it: in UTF-8 and with line
/// feeds, the last line's too.
pub fn as_sent(bytes: Vec<u8>) -> Vec<u8> {
    let text = decode(&bytes);
    let mut bytes = as_typed(&text).unwrap_or(text).into_bytes();
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}

/// A text that was pasted from a web page, with plain spaces and minus signs in place of typeset
/// ones. `None` unless those are all that it has beyond ASCII, since they may then be meant.
fn as_typed(text: &str) -> Option<String> {
    let plain = |letter: char| match letter {
        _ if letter.is_ascii() => Some(Some(letter)),
        '\u{200b}' | '\u{feff}' => Some(None),
        '\u{2212}' => Some(Some('-')),
        _ => letter.is_whitespace().then_some(Some(' ')),
    };
    let letters = (!text.is_ascii()).then(|| text.chars().map(plain))?;
    Some(
        Option::<Vec<_>>::from_iter(letters)?
            .into_iter()
            .flatten()
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::{as_sent, decode};

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a = 1 # 똠\n";
        let utf16 = |marked: &str, bytes: fn(u16) -> [u8; 2]| {
            marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        assert_eq!(decode("\u{feff}a = 1 # 똠\r\n".as_bytes()), text);
        assert_eq!(decode(b"a = 1 # \x8c\x63\r"), text);
        let marked = "\u{feff}a = 1 # 똠\r\n";
        assert_eq!(decode(&utf16(marked, u16::to_le_bytes)), text);
        assert_eq!(decode(&utf16(marked, u16::to_be_bytes)), text);
    }

    #[test]
    fn one_korean_word_is_enough_to_tell_cp949() {
        for word in ["예", "아니오", "입력", "합", "최댓값", "뷁", "ㅋㅋ"] {
            let text = format!("print('{word}')\n");
            assert_eq!(decode(&encoding_rs::EUC_KR.encode(&text).0), text);
        }
    }

    #[test]
    fn a_bad_byte_in_a_comment_spoils_no_code() {
        let text = decode(&["# 승리 ".as_bytes(), b"\xff\xbd\nprint(1)\n"].concat());
        assert_eq!(text.lines().nth(1), Some("print(1)"));
    }

    #[test]
    fn typeset_spaces_and_signs_are_sent_plain_unless_the_text_is_unicode() {
        let sent = |text: &str| String::from_utf8(as_sent(text.into())).unwrap();
        assert_eq!(sent("1\u{a0}\u{2212}2\u{2009}7\u{200b}\n"), "1 -2 7\n");
        assert_eq!(sent("승\u{a0}리\n"), "승\u{a0}리\n");
    }

    #[test]
    fn a_case_is_sent_alike_whatever_its_line_ends() {
        for saved in [&b"5"[..], b"5\r\n", b"\xef\xbb\xbf5", b"\xff\xfe5\0"] {
            assert_eq!(as_sent(saved.into()), b"5\n");
        }
        for cp949 in [&b"\xbd\xc2\n"[..], b"\xbd\xc2\r\n", b"\xbd\xc2"] {
            assert_eq!(as_sent(cp949.into()), "승\n".as_bytes());
        }
        assert_eq!(as_sent(Vec::new()), b"");
    }
}
