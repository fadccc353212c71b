//! OpenEXR, whose channels may have any names and come in any number of layers.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};

use super::{Decoded, LONGEST_SIDE, MOST_BYTES, past_the_limit};
use crate::base::interface::{Image, Size, Texels};

pub const SIGNATURE: &[u8] = b"\x76\x2f\x31\x01";

/// The names of the channels that are read as red, green and blue, in order of preference.
const COLORS: [[&str; 3]; 4] = [["r", "g", "b"], ["red", "green", "blue"], ["x", "y", "z"], ["y", "y", "y"]];

pub fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    let meta = MetaData::read_from_buffered(bytes, false).map_err(cause)?;
    for header in &meta.headers {
        let shown = header.shared_attributes.display_window.size;
        for (size, channels) in [(header.layer_size, header.channels.list.len()), (shown, 4)] {
            let is_too_long = size.width().max(size.height()) > LONGEST_SIDE as usize;
            if is_too_long || (size.area() * channels * size_of::<f32>()) as u64 > MOST_BYTES {
                return Err(past_the_limit());
            }
        }
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let file = reader.all_attributes().from_buffered(Cursor::new(bytes)).map_err(cause)?;
    let layer = &file.layer_data;
    let channels = &layer.channel_data.list;
    let names: Vec<String> = channels.iter().map(|channel| channel.name.to_string()).collect();
    let chosen = choose_channels(&names);

    // The pixels that are stored may cover more or less than the picture.
    let window = file.attributes.display_window;
    let shift_x = i64::from(layer.attributes.layer_position.x()) - i64::from(window.position.x());
    let shift_y = i64::from(layer.attributes.layer_position.y()) - i64::from(window.position.y());
    let size = Size::new(window.size.width() as u32, window.size.height() as u32);
    let mut texels = vec![[0.0, 0.0, 0.0, 1.0]; size.area()];
    for (component, channel) in chosen.into_iter().enumerate() {
        let Some(channel) = channel.and_then(|index| channels.get(index)) else { continue };
        for (at, level) in channel.sample_data.values_as_f32().enumerate() {
            let x = (at % layer.size.width()) as i64 + shift_x;
            let y = i64::from(size.height) - 1 - ((at / layer.size.width()) as i64 + shift_y);
            if x >= 0 && y >= 0 && x < i64::from(size.width) && y < i64::from(size.height) {
                texels[y as usize * size.width as usize + x as usize][component] = level;
            }
        }
    }

    let unread = names.iter().enumerate().filter(|(index, _)| !chosen.contains(&Some(*index)));
    let mut left_out: Vec<String> = unread.map(|(_, name)| format!("the channel `{name}`")).collect();
    if meta.headers.len() > 1 {
        left_out.push("all layers but the first".into());
    }
    let left_out = (!left_out.is_empty()).then(|| left_out.join(", "));
    Ok(Decoded { image: Image { size, texels: Texels::Floats(texels) }, left_out })
}

/// The indices of the channels for red, green, blue and alpha. A name may start with that of its group and a dot.
fn choose_channels(names: &[String]) -> [Option<usize>; 4] {
    let find =
        |group: &str, name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(&format!("{group}{name}")));
    let mut groups: Vec<&str> = names.iter().map(|name| &name[..name.rfind('.').map_or(0, |dot| dot + 1)]).collect();
    // The finished picture has no group, or is in the one that Blender calls "Combined".
    groups.sort_by_key(|group| (!group.is_empty(), !group.ends_with("Combined.")));
    groups.dedup();
    for color in COLORS {
        for group in &groups {
            // A table of two quantities has no blue.
            if let [Some(red), Some(green), blue] = color.map(|name| find(group, name)) {
                return [Some(red), Some(green), blue, find(group, "a")];
            }
        }
    }
    let alpha = find("", "a").filter(|_| names.len() > 1);
    let grey = (0..names.len()).find(|index| Some(*index) != alpha);
    [grey, grey, grey, alpha]
}

fn cause(error: exr::error::Error) -> String {
    format!("it cannot be read as OpenEXR: {error}")
}
