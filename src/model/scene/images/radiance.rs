//! Radiance HDR. The library reads its pixels, but only after one signature and in one of the eight orders of rows.

use std::io::{Cursor, Read};

use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageError};

/// Any program's name may follow.
pub const SIGNATURE: &[u8] = b"#?";

/// The axes of the rows and then of the pixels in a row, and what turns an image that is stored so upright.
const ORDERS: [([&str; 2], Orientation); 8] = [
    (["-Y", "+X"], Orientation::NoTransforms),
    (["-Y", "-X"], Orientation::FlipHorizontal),
    (["+Y", "+X"], Orientation::FlipVertical),
    (["+Y", "-X"], Orientation::Rotate180),
    (["+X", "-Y"], Orientation::Rotate90FlipH),
    (["-X", "-Y"], Orientation::Rotate90),
    (["+X", "+Y"], Orientation::Rotate270),
    (["-X", "+Y"], Orientation::Rotate270FlipH),
];

pub fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let mut header_length = 0;
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        header_length += line.len();
        let line = String::from_utf8_lossy(line);
        if line.trim() == "FORMAT=32-bit_rle_xyze" {
            return Err("its colours are XYZ, which is not supported: save it as RGB".into());
        }
        let [row_axis, rows, column_axis, columns] = line.split_whitespace().collect::<Vec<_>>()[..] else { continue };
        let Some(&(_, orientation)) = ORDERS.iter().find(|order| order.0 == [row_axis, column_axis]) else { continue };
        let usual_header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {rows} +X {columns}\n");
        let decoder = HdrDecoder::new(Cursor::new(usual_header).chain(&bytes[header_length..]));
        let mut image = decoder.and_then(super::pixels).map_err(|error: ImageError| super::cause(&error))?;
        image.apply_orientation(orientation);
        return Ok(image);
    }
    Err("its header has no line with its size".into())
}
