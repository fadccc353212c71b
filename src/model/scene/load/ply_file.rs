//! The container of a PLY: a header that declares elements, and their records as text or binary.

use std::io::{self, BufRead};

use super::words::{Words, number, quoted, read_line, read_to_ending, skip_line_feed};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(format!("{} is not a type", quoted(name))),
        })
    }
}

pub struct Property {
    /// The name is held in lower case.
    pub name: String,
    pub scalar: Scalar,
    /// If it is a list, the type of its length.
    pub length: Option<Scalar>,
}

pub struct Element {
    /// The name is held in lower case.
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Default)]
pub struct Header {
    pub elements: Vec<Element>,
    /// The images that comments name, in MeshLab's way.
    pub textures: Vec<String>,
    encoding: Option<Encoding>,
}

impl Header {
    /// A line that declares nothing is taken for a comment, since exporters leave free text there.
    fn take(&mut self, line: &str) -> Result<(), String> {
        let lower_case = line.to_ascii_lowercase();
        let words: Vec<&str> = lower_case.split_whitespace().collect();
        match words[..] {
            ["format", "ascii", ..] => self.encoding = Some(Encoding::Text),
            ["format", "binary_little_endian", ..] => self.encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", ..] => self.encoding = Some(Encoding::BigEndian),
            ["element", name, count, ..] => {
                let count = count.parse().map_err(|_| format!("{} is not a count", quoted(count)))?;
                self.elements.push(Element { name: name.to_owned(), count, properties: Vec::new() });
            }
            ["property", "list", length, scalar, name, ..] => self.declare(name, scalar, Some(length))?,
            ["property", scalar, name, ..] => self.declare(name, scalar, None)?,
            ["element" | "property", ..] => return Err(format!("{} is incomplete", quoted(line))),
            ["comment", "texturefile", _, ..] => {
                let mut words = Words::new(line);
                words.nth(1);
                self.textures.push(words.rest().trim_matches('"').to_owned());
            }
            _ => {}
        }
        Ok(())
    }

    fn declare(&mut self, name: &str, scalar: &str, length: Option<&str>) -> Result<(), String> {
        let element = self.elements.last_mut().ok_or("a property comes before any element")?;
        let length = length.map(Scalar::named).transpose()?;
        element.properties.push(Property { name: name.to_owned(), scalar: Scalar::named(scalar)?, length });
        Ok(())
    }
}

/// The values of one vertex, face or the like.
#[derive(Default)]
pub struct Record {
    values: Vec<f64>,
    /// Where the values of each property start, and then where the last ends.
    starts: Vec<usize>,
}

impl Record {
    /// The value of the property with that index, which is no list.
    pub fn value(&self, property: usize) -> f64 {
        self.values[self.starts[property]]
    }

    pub fn list(&self, property: usize) -> &[f64] {
        &self.values[self.starts[property]..self.starts[property + 1]]
    }
}

/// What follows the header.
pub struct Body<F> {
    file: F,
    encoding: Encoding,
    line: Vec<u8>,
    line_count: usize,
    /// Whether a line of text had more numbers than its element declares.
    pub has_spare_values: bool,
}

pub fn open<F: BufRead>(mut file: F) -> Result<(Header, Body<F>), String> {
    let mut header = Header::default();
    let mut bytes = Vec::new();
    let mut line_count = 0;
    let mut has_begun = false;
    // Binary data may start with a line feed, so that is only part of an ending if it was on the first line.
    let mut ends_with_both = false;
    loop {
        let ending = read_to_ending(&mut file, &mut bytes)?;
        if ending == Some(b'\r') && (!has_begun || ends_with_both) {
            ends_with_both = file.fill_buf().is_ok_and(|rest| rest.starts_with(b"\n"));
            skip_line_feed(&mut file)?;
        }
        line_count += 1;
        let line = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0;
        let keyword = Words::new(&line).next().unwrap_or_default().to_ascii_lowercase();
        match keyword.as_str() {
            "ply" => has_begun = true,
            "" if ending.is_some() => {}
            _ if !has_begun => return Err("it is not a PLY file, which starts with `ply`".into()),
            "end_header" => break,
            _ if ending.is_none() => return Err("its header has no `end_header`".into()),
            _ => header.take(&line).map_err(|cause| format!("line {line_count}: {cause}"))?,
        }
    }
    let encoding =
        header.encoding.ok_or("its header has no `format` of ascii, binary_little_endian or binary_big_endian")?;
    Ok((header, Body { file, encoding, line: bytes, line_count, has_spare_values: false }))
}

impl<F: BufRead> Body<F> {
    /// Reads the next record, which is one of `element`.
    pub fn read(&mut self, element: &Element, record: &mut Record) -> Result<(), String> {
        let too_short = || format!("it ends before its last {}", element.name);
        if self.encoding != Encoding::Text {
            return fill(element, record, |scalar| match self.binary(scalar) {
                Ok(value) => Ok(value),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(too_short()),
                Err(error) => Err(error.to_string()),
            });
        }
        while read_line(&mut self.file, &mut self.line)? {
            self.line_count += 1;
            let line = String::from_utf8_lossy(&self.line);
            let mut words = Words::new(&line).peekable();
            if matches!(words.peek(), None | Some(&"comment")) {
                continue;
            }
            let next = |_| match words.next() {
                Some(word) => number(word),
                None => Err(format!("it has too few numbers for a {}", element.name)),
            };
            fill(element, record, next).map_err(|cause| format!("line {}: {cause}", self.line_count))?;
            self.has_spare_values |= words.next().is_some_and(|word| number(word).is_ok());
            return Ok(());
        }
        Err(too_short())
    }

    fn binary(&mut self, scalar: Scalar) -> io::Result<f64> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U8 => u8::from_le_bytes(self.little_endian()?) as f64,
            Scalar::I16 => i16::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U16 => u16::from_le_bytes(self.little_endian()?) as f64,
            Scalar::I32 => i32::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U32 => u32::from_le_bytes(self.little_endian()?) as f64,
            Scalar::I64 => i64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.little_endian()?) as f64,
            Scalar::F64 => f64::from_le_bytes(self.little_endian()?),
        })
    }

    fn little_endian<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes)?;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

fn fill(
    element: &Element,
    record: &mut Record,
    mut next: impl FnMut(Scalar) -> Result<f64, String>,
) -> Result<(), String> {
    record.values.clear();
    record.starts.clear();
    for property in &element.properties {
        record.starts.push(record.values.len());
        let Some(length) = property.length else {
            record.values.push(next(property.scalar)?);
            continue;
        };
        let length = next(length)?;
        if !(0.0..=super::MOST_TRIANGLES as f64).contains(&length) {
            return Err(format!("a list has a length of {length}"));
        }
        for _ in 0..length as usize {
            record.values.push(next(property.scalar)?);
        }
    }
    record.starts.push(record.values.len());
    Ok(())
}
