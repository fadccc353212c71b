//! What glTF adds to a plain mesh: skins, morph targets, quantisation and transforms of maps.

use relight::model::scene::Quantity;
use serde_json::{Value as Json, json};

use crate::model_forms::{GREEN, Opened, RED, SQUARE_CORNERS, down_the_square};
use crate::models::{floats, glb, gltf, primitive};
use crate::support::Folder;

/// Adds an accessor of four rows, with a buffer of its own, and returns its index.
pub fn add_accessor(root: &mut Json, bytes: &[u8], component: u32, shape: &str) -> usize {
    let mut push = |list: &str, entry: Json| {
        let list = root[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    };
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let buffer = push("buffers", json!({ "byteLength": bytes.len(), "uri": format!("data:,{escaped}") }));
    let view = push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
    push("accessors", json!({ "bufferView": view, "componentType": component, "count": 4, "type": shape }))
}

#[test]
fn a_gltf_opens_with_what_is_not_shown_and_names_it() {
    let bytes = glb(|root| {
        primitive(root)["attributes"]["_WIND"] = json!(0);
        primitive(root)["attributes"]["BATCH"] = json!(3);
        primitive(root)["attributes"]["TEXCOORD_1"] = json!(1);
        primitive(root)["material"] = json!(0);
        root["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "attributes": { "POSITION": 0 }, "mode": 3 }));
        root["materials"] =
            json!([{ "normalTexture": { "index": 0 }, "occlusionTexture": { "index": 0, "texCoord": 1 } }]);
        root["animations"] = json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer" } }] }]);
        root["extensionsUsed"] = json!(["KHR_materials_sheen", "KHR_texture_transform"]);
    });
    let opened = Opened::from_bytes("a.glb", bytes);
    assert_eq!(opened.corners(), SQUARE_CORNERS);
    assert!(opened.material().map(Quantity::Occlusion).is_none());
    for name in ["`_WIND`", "custom attributes", "lines", "animation", "`KHR_materials_sheen`", "occlusion map"] {
        assert!(opened.warnings.contains(name), "{name}: {}", opened.warnings);
    }
    assert!(!opened.warnings.contains("KHR_texture_transform"));
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node() {
    let quarter_turn = json!([0, 0, 0.5_f32.sqrt(), 0.5_f32.sqrt()]);
    let undo_quarter_turn = glam::Mat4::from_rotation_z(-90_f32.to_radians()).to_cols_array();
    let skinned = |inverse: [f32; 16]| {
        let bytes = glb(|root| {
            primitive(root)["attributes"]["JOINTS_0"] = add_accessor(root, &[0; 16], 5121, "VEC4").into();
            let weights = add_accessor(root, &floats(&[[1.0, 0.0, 0.0, 0.0]; 4]), 5126, "VEC4");
            primitive(root)["attributes"]["WEIGHTS_0"] = weights.into();
            let inverses = add_accessor(root, &floats(&[inverse; 4]), 5126, "MAT4");
            root["nodes"] = json!([{ "mesh": 0, "skin": 0, "rotation": [0, 0, 1, 0] }, { "rotation": quarter_turn }]);
            root["skins"] = json!([{ "joints": [1], "inverseBindMatrices": inverses }]);
        });
        Opened::from_bytes("a.glb", bytes).corners()
    };
    assert_eq!(skinned(undo_quarter_turn), SQUARE_CORNERS);
    assert_eq!(skinned(glam::Mat4::IDENTITY.to_cols_array()), SQUARE_CORNERS.map(|[x, y, z]| [-y, x, z]));
}

#[test]
fn morph_targets_are_applied_at_their_saved_weights() {
    let bytes = glb(|root| {
        primitive(root)["targets"] = json!([{ "POSITION": 0 }]);
        root["meshes"][0]["weights"] = json!([-2]);
    });
    let opened = Opened::from_bytes("a.glb", bytes);
    assert_eq!(opened.corners(), SQUARE_CORNERS.map(|corner| corner.map(|coordinate| -coordinate)));
    assert!(opened.warnings.contains("morph targets"));
}

#[test]
fn a_quantised_mesh_gives_the_same_square() {
    let shorts = [[-300_i16, -300, 0], [300, -300, 0], [300, 300, 0], [-300, 300, 0]];
    let bytes = glb(|root| {
        let positions = add_accessor(root, bytemuck::cast_slice(&shorts), 5122, "VEC3");
        primitive(root)["attributes"]["POSITION"] = positions.into();
        root["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    });
    assert_eq!(Opened::from_bytes("a.glb", bytes).corners(), SQUARE_CORNERS);
}

#[test]
fn each_map_of_a_gltf_has_its_own_transform() {
    let placed = |transform: Json| json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let (root, buffer) = gltf(|root| {
        root["buffers"][0]["uri"] = json!("a.bin");
        root["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        root["materials"] = json!([{
            "pbrMetallicRoughness": { "baseColorTexture": placed(json!({ "scale": [1, 2], "extras": { "a": 1 } })) },
            "emissiveTexture": { "index": 0 },
            "normalTexture": placed(json!({ "offset": [0, 0.25], "extras": 1 })),
        }]);
        primitive(root)["material"] = json!(0);
    });
    let folder = Folder::with("a.gltf", root.to_string());
    folder.write("a.bin", buffer);
    assert_eq!(down_the_square(&folder, "a.gltf", "diffuseMap"), [RED, GREEN, RED, GREEN]);
    assert_eq!(down_the_square(&folder, "a.gltf", "emissiveMap"), [RED, RED, GREEN, GREEN]);
    assert_eq!(down_the_square(&folder, "a.gltf", "normalMap"), [RED, GREEN, GREEN, RED]);
}
