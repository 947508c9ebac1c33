//! Users' bytes as text. No control character ever gets through raw.

use serde_json::{Value, json};
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use tabwriter::TabWriter;

/// Controls, and what is invisible or reorders text. Combining marks are ordinary text.
fn is_unprintable(character: char) -> bool {
    match character {
        ' '..='~' => false,
        _ => format!("a{character}").escape_debug().count() > 2,
    }
}

/// Different bytes never give the same text.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += &printable(&chunk.valid().replace('\\', "\\\\"));
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_default())
        } else {
            safe.push(character)
        }
    }
    safe
}

/// A line on standard error, which may be closed.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

pub fn write_body(body: &[u8], out: &mut dyn Write) -> io::Result<()> {
    if io::stdout().is_terminal() {
        body.split(|&byte| byte == b'\n').try_for_each(|line| writeln!(out, "{}", escape(line)))?;
    } else {
        out.write_all(body)?;
    }
    out.flush()
}

/// Lines up the columns of lines whose cells are separated by tabs.
pub fn write_table(lines: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let mut table = TabWriter::new(out);
    lines.into_iter().try_for_each(|line| writeln!(table, "{line}"))?;
    table.flush()
}

/// Sets `name` to the bytes as a string. If they are not UTF-8, `name_hex` has them exactly.
pub fn set_bytes(object: &mut Value, name: &str, bytes: Option<&[u8]>) {
    object[name] = json!(bytes.map(String::from_utf8_lossy));
    if let Some(bytes) = bytes.filter(|bytes| str::from_utf8(bytes).is_err()) {
        object[format!("{name}_hex")] = json!(hex::encode(bytes));
    }
}

/// On one line. JSON itself would allow DEL and the C1 controls raw.
pub fn write_json(value: &Value, out: &mut dyn Write) -> io::Result<()> {
    let mut text = String::new();
    for character in value.to_string().chars() {
        if is_unprintable(character) {
            character
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(text, "\\u{unit:04x}"));
        } else {
            text.push(character);
        }
    }
    writeln!(out, "{text}")
}

pub fn confirm(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "{question}? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let agreed = matches!(&*answer.trim().to_lowercase(), "y" | "yes");
    if !agreed {
        tell("nothing was changed (--yes skips the question)");
    }
    Ok(agreed)
}
