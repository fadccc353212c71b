//! Image files in and out.

mod faces;
mod open_exr;
mod radiance;

use std::io::{Cursor, ErrorKind};
use std::path::Path;

use image::codecs::gif::GifDecoder;
use image::codecs::png::{PngDecoder, PngEncoder};
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat,
    ImageReader, ImageResult, Limits, Rgb32FImage,
};

pub use faces::{are_faces_of_one_cube, load_environment};

use super::left_out;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::interface::bytes_of;
use crate::base::interface::{Image, Size, Texels};
use crate::lang::source::read_at_most;

pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "jfif", "webp", "gif", "tif", "tiff", "tga", "bmp", "hdr", "exr"];
pub const LONGEST_SIDE: u32 = 16_384;
const MOST_BYTES: u64 = 512 << 20;

pub struct Decoded {
    pub image: Image,
    /// What else the file has.
    pub left_out: Option<String>,
}

pub fn load(path: &Path) -> Result<Image, Diagnostic> {
    load_with_warnings(path, &mut Vec::new())
}

pub fn load_with_warnings(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Image, Diagnostic> {
    let bytes = read_at_most(path, MOST_BYTES).map_err(|error| Diagnostic::unreadable(path, &error))?;
    // TGA has no signature to guess from.
    let decoded = decode(&bytes, ImageFormat::from_path(path).ok());
    let decoded = decoded.map_err(|cause| Diagnostic::about(path, Code::BadImage, cause))?;
    if let Some(warning) = decoded.left_out.map(|list| left_out(path, &list)).filter(|own| !warnings.contains(own)) {
        warnings.push(warning);
    }
    Ok(decoded.image)
}

/// Grey reads the same in red, green and blue. More than eight bits a channel are kept as floats.
pub fn decode(bytes: &[u8], likely: Option<ImageFormat>) -> Result<Decoded, String> {
    let decoded = if bytes.starts_with(open_exr::SIGNATURE) {
        open_exr::decode(bytes)?
    } else if bytes.starts_with(radiance::SIGNATURE) {
        Decoded { image: converted(radiance::decode(bytes)?), left_out: None }
    } else {
        let image = converted(upright(bytes, likely).map_err(|error| cause(&error))?);
        Decoded { image, left_out: is_animated(bytes).then(|| "all frames but the first".into()) }
    };
    if decoded.image.size.area() == 0 {
        return Err("the image has no pixels".into());
    }
    Ok(decoded)
}

/// A camera stores a picture as its sensor lay, and says in its EXIF how to turn it.
fn upright(bytes: &[u8], likely: Option<ImageFormat>) -> ImageResult<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    if let Some(format) = likely {
        reader.set_format(format);
    }
    reader.limits(limits());
    let mut decoder = reader.with_guessed_format()?.into_decoder()?;
    // Corrupt metadata is no reason to refuse the pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = pixels(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    limits.max_alloc = Some(MOST_BYTES);
    limits
}

fn pixels(mut decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    let mut limits = limits();
    limits.reserve(decoder.total_bytes())?;
    decoder.set_limits(limits)?;
    DynamicImage::from_decoder(decoder)
}

fn is_animated(bytes: &[u8]) -> bool {
    let file = Cursor::new(bytes);
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => PngDecoder::new(file).is_ok_and(|png| png.is_apng().unwrap_or(false)),
        Ok(ImageFormat::WebP) => WebPDecoder::new(file).is_ok_and(|webp| webp.has_animation()),
        Ok(ImageFormat::Gif) => GifDecoder::new(file).is_ok_and(|gif| gif.into_frames().nth(1).is_some()),
        _ => false,
    }
}

fn cause(error: &ImageError) -> String {
    match error {
        ImageError::Limits(_) => past_the_limit(),
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "it ends before its last pixel".into()
        }
        ImageError::Unsupported(error) if matches!(error.kind(), image::error::UnsupportedErrorKind::Format(_)) => {
            "an image is a PNG, JPEG, WebP, GIF, TIFF, TGA, BMP, HDR or EXR file, and this is none of those".into()
        }
        other => other.to_string(),
    }
}

fn past_the_limit() -> String {
    format!("it is past the limit of {LONGEST_SIDE} pixels a side, or {} MB", MOST_BYTES >> 20)
}

fn converted(mut decoded: DynamicImage) -> Image {
    decoded.apply_orientation(Orientation::FlipVertical);
    let size = Size::new(decoded.width(), decoded.height());
    let texels = if decoded.color().bytes_per_pixel() > decoded.color().channel_count() {
        Texels::Floats(in_fours(decoded.into_rgba32f().into_raw()))
    } else {
        Texels::Bytes(in_fours(decoded.into_rgba8().into_raw()))
    };
    Image { size, texels }
}

/// Groups channels into texels without copying them.
fn in_fours<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::cast_slice_box(channels.into_boxed_slice()).into_vec()
}

/// Opaque RGB bytes, the top row first, of `image` sampled at `size`.
pub fn rgb_rows(image: &Image, size: Size) -> Vec<u8> {
    let nearest =
        |at: u32, of: u32, side: u32| ((u64::from(at) * 2 + 1) * u64::from(side) / (2 * u64::from(of))) as u32;
    let mut bytes = Vec::with_capacity(3 * size.area());
    if let (Texels::Bytes(texels), true) = (&image.texels, size == image.size) {
        for row in texels.rchunks(size.width as usize) {
            for texel in row {
                bytes.extend_from_slice(&texel[..3]);
            }
        }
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
