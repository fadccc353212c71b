//! Image files in and out.

use std::io::{Cursor, ErrorKind};
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageError, ImageFormat, ImageReader, Limits, Rgb32FImage};

use crate::diagnostic::{Code, Diagnostic};
use crate::interface::bytes_of;
use crate::interface::{Image, Size, Texels};
use crate::source::read_at_most;

pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "hdr", "exr"];
pub const LONGEST_SIDE: u32 = 16_384;
const MOST_BYTES: u64 = 512 << 20;

pub fn load(path: &Path) -> Result<Image, Diagnostic> {
    let bytes = read_at_most(path, MOST_BYTES).map_err(|error| Diagnostic::unreadable(path, &error))?;
    // TGA has no signature to guess from.
    decode(&bytes, ImageFormat::from_path(path).ok()).map_err(|cause| Diagnostic::about(path, Code::BadImage, cause))
}

/// Grey reads the same in red, green and blue. More than eight bits a channel are kept as floats.
pub fn decode(bytes: &[u8], likely: Option<ImageFormat>) -> Result<Image, String> {
    let (mut reader, mut limits) = (ImageReader::new(Cursor::new(bytes)), Limits::default());
    likely.into_iter().for_each(|format| reader.set_format(format));
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    reader.limits(limits);
    let decode = || reader.with_guessed_format()?.decode();
    let mut decoded: DynamicImage = decode().map_err(|error| match error {
        ImageError::Limits(_) => {
            format!("it is past the limit of {LONGEST_SIDE} pixels a side, or {} MB", MOST_BYTES >> 20)
        }
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "it ends before its last pixel".into()
        }
        other => other.to_string(),
    })?;
    decoded.apply_orientation(image::metadata::Orientation::FlipVertical);
    let size = Size::new(decoded.width(), decoded.height());
    if size.area() == 0 {
        return Err("the image has no pixels".into());
    }
    let texels = if decoded.color().bytes_per_pixel() > decoded.color().channel_count() {
        Texels::Floats(in_fours(decoded.into_rgba32f().into_raw()))
    } else {
        Texels::Bytes(in_fours(decoded.into_rgba8().into_raw()))
    };
    Ok(Image { size, texels })
}

/// With no copy.
fn in_fours<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::cast_slice_box(channels.into_boxed_slice()).into_vec()
}

/// Opaque RGB bytes, the top row first, of `image` sampled at `size`.
pub fn rgb_rows(image: &Image, size: Size) -> Vec<u8> {
    let nearest =
        |at: u32, of: u32, side: u32| ((u64::from(at) * 2 + 1) * u64::from(side) / (2 * u64::from(of))) as u32;
    let mut bytes = Vec::with_capacity(3 * size.area());
    if let (Texels::Bytes(texels), true) = (&image.texels, size == image.size) {
        texels.rchunks(size.width as usize).flatten().for_each(|texel| bytes.extend_from_slice(&texel[..3]));
        return bytes;
    }
    for y in (0..size.height).rev().map(|y| nearest(y, size.height, image.size.height)) {
        for x in (0..size.width).map(|x| nearest(x, size.width, image.size.width)) {
            bytes.extend(&bytes_of(image.texel(x, y))[..3]);
        }
    }
    bytes
}

pub fn encode_png(image: &Image) -> image::ImageResult<Vec<u8>> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(
        &rgb_rows(image, image.size),
        image.size.width,
        image.size.height,
        ExtendedColorType::Rgb8,
    )?;
    Ok(png)
}

/// Red, green and blue as they are, in floats.
pub fn encode_exr(image: &Image) -> image::ImageResult<Vec<u8>> {
    let Size { width, height } = image.size;
    let floats =
        Rgb32FImage::from_fn(width, height, |x, y| image.texel(x, height - 1 - y).truncate().to_array().into());
    let mut exr = Cursor::new(Vec::new());
    floats.write_to(&mut exr, ImageFormat::OpenExr).map(|()| exr.into_inner())
}
