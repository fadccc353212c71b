//! What the user wrote outranks a guess, and a guess goes by use before it goes by name.

use glam::{Vec3, vec3};

use crate::support::{Folder, LIGHT, ON_SPHERE, assert_matches, assert_near, flat};

const TRANSFORMS: &str = "#version 330 core\nin vec3 position, normal; uniform mat4 model, view, projection;";
const PLACED: &str = "gl_Position = projection * view * model * vec4(position, 1.0);";

#[test]
fn a_value_in_the_source_stands_unless_the_name_is_a_standard_one() {
    for (declaration, colour, level) in [
        ("uniform float fadeTime = 0.2;", "fadeTime", 51),
        ("uniform float fadeTime; // @default(0.2)", "fadeTime", 51),
        ("uniform vec2 gridResolution = vec2(0.2);", "gridResolution.x", 51),
        ("uniform float mouseWeight = 0.2; uniform vec2 mouseSpeed = vec2(1);", "mouseWeight * mouseSpeed.x", 51),
        ("uniform float farBlur = 0.2;", "farBlur", 51),
        ("uniform float near = 0.2; uniform float far = 0.4;", "far - near", 51),
        ("uniform mat3 viewTint = mat3(0.2);", "viewTint * vec3(1)", 51),
        ("uniform float u_time = 0.2;", "u_time", 102),
        ("uniform vec2 resolution = vec2(640, 480);", "resolution.x / 240.0", 102),
    ] {
        assert_eq!(
            Folder::with("a.frag", flat(declaration, colour)).colour("a.frag --time 0.4"),
            [level; 3],
            "{declaration}"
        );
    }
}

#[test]
fn a_models_material_does_not_replace_a_value_whose_role_is_a_guess() {
    let folder = Folder::with("a.obj", "mtllib a.mtl\nusemtl red\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
    for (name, colour) in [("stripeColor", [51; 3]), ("diffuseColor", [255, 0, 0])] {
        let declarations = format!("in vec3 normal; uniform vec3 {name} = vec3(0.2);");
        folder.write("a.frag", flat(&declarations, &format!("{name} * length(normal)")));
        assert_near(folder.colour("a.frag a.obj"), colour);
    }
}

#[test]
fn a_light_is_in_the_space_that_its_tangent_frame_has_been_moved_into() {
    let fragment = "in mat3 frame; in vec3 place; uniform sampler2D normalMap; uniform vec3 sunDirection;";
    let normal = "normalize(frame * (texture(normalMap, place.xy).xyz * 2.0 - 1.0))";
    let folder = Folder::with("a.frag", flat(fragment, &format!("max(dot({normal}, -sunDirection), 0.0)")));
    for (matrix, space) in
        [("mat3(model)", "world"), ("transpose(inverse(mat3(view * model)))", "view"), ("turn", "world")]
    {
        let main = format!(
            "void main() {{ frame = {matrix} * mat3(tangent, cross(normal, tangent), normal); place = position; {PLACED} }}"
        );
        folder.write(
            "a.vert",
            format!("{TRANSFORMS} in vec3 tangent; uniform mat3 turn; out mat3 frame; out vec3 place; {main}"),
        );
        let role = folder.parameter("a.frag", "sunDirection")["meaning"].to_string();
        assert!(role.contains(&format!("light.direction, {space}")), "{matrix}: {role}");
    }
}

#[test]
fn an_attribute_that_is_only_added_starts_at_zero_and_is_named() {
    for name in ["emission", "extra", "secondColor"] {
        let folder = Folder::with("a.frag", flat("in vec3 shade;", "shade"));
        let main = format!(
            "void main() {{ shade = {name} + color * max(dot(normal, normalize(lightPos - position)), 0.0); {PLACED} }}"
        );
        folder.write(
            "a.vert",
            format!("{TRANSFORMS} in vec3 color, {name}; uniform vec3 lightPos; out vec3 shade; {main}"),
        );
        let picture = folder.render(&format!("a.frag {ON_SPHERE}"));
        assert_matches(&picture, |point| Vec3::splat(0.85 * point.dot((LIGHT - point).normalize()).max(0.0)));
        assert!(folder.run("check a.frag").err.contains(&format!("nothing feeds the attribute `{name}`")));
    }
}

#[test]
fn a_varying_that_is_dotted_with_the_normal_leads_to_the_light() {
    for name in ["fragLight", "light", "incoming"] {
        let colour = format!("max(dot(normalize(fragNormal), normalize({name})), 0.0)");
        let folder = Folder::with("a.frag", flat(&format!("in vec3 fragNormal, {name};"), &colour));
        let picture = folder.render(&format!("a.frag {ON_SPHERE}"));
        assert_matches(&picture, |point| Vec3::splat(point.dot((LIGHT - point).normalize()).max(0.0)));
    }
}

#[test]
fn the_two_colours_of_a_hemisphere_start_apart() {
    let declarations = "in vec3 normal; uniform vec3 groundColor, skyColor;
        float up() { return dot(normalize(normal), vec3(0, 1, 0)) * 0.5 + 0.5; }";
    for blend in [
        "mix(groundColor, skyColor, up())",
        "mix(skyColor, groundColor, 1.0 - up())",
        "skyColor * up() + groundColor * (1.0 - up())",
        "groundColor + (skyColor - groundColor) * up()",
    ] {
        let picture = Folder::with("a.frag", flat(declarations, blend)).render(&format!("a.frag {ON_SPHERE}"));
        assert_matches(&picture, |point| vec3(0.85, 0.66, 0.5) * (0.2 + 0.8 * (point.y * 0.5 + 0.5)));
    }
}

#[test]
fn a_uniform_of_a_type_that_cannot_be_fed_is_named() {
    let folder = Folder::with("a.frag", flat("uniform usampler2D ids;", "0.5 + float(texture(ids, vec2(0)).r)"));
    assert_eq!(folder.check("a.frag"), ["unfed-input a.frag:2:20"]);
}

/// The light that a matte point of the unit sphere takes.
fn diffuse(point: Vec3) -> Vec3 {
    Vec3::splat(point.dot((LIGHT - point).normalize()).max(0.0))
}

#[test]
fn varyings_that_are_named_for_tangent_space_are_given_in_it() {
    for (declarations, line) in [
        ("in vec3 TangentLightPos, TangentViewPos, TangentFragPos;", "TangentLightPos - TangentFragPos"),
        ("in vec3 LightDirection_tangentspace;", "LightDirection_tangentspace"),
    ] {
        let folder = Folder::with("a.frag", flat(declarations, &format!("max(normalize({line}).z, 0.0)")));
        assert_matches(&folder.render(&format!("a.frag {ON_SPHERE}")), diffuse);
    }
}

#[test]
fn a_fragment_shader_that_expects_lighting_from_its_vertices_is_given_a_diffuse_term() {
    for (ty, name) in [("vec3", "vLighting"), ("vec3", "vLightWeighting"), ("float", "intensity"), ("float", "NdotL")] {
        let folder = Folder::with("a.frag", flat(&format!("in {ty} {name};"), name));
        assert_matches(&folder.render(&format!("a.frag {ON_SPHERE}")), diffuse);
    }
}

#[test]
fn an_attribute_that_only_multiplies_is_one_and_is_named() {
    for (ty, name) in [("float", "occlusion"), ("vec3", "instanceTint")] {
        let folder = Folder::with("a.frag", flat("in vec3 shade;", "shade"));
        let lit = "vec3(max(dot(normal, normalize(lightPos - position)), 0.0))";
        let main = format!("void main() {{ shade = {name} * {lit}; {PLACED} }}");
        folder.write("a.vert", format!("{TRANSFORMS} in {ty} {name}; uniform vec3 lightPos; out vec3 shade; {main}"));
        assert_matches(&folder.render(&format!("a.frag {ON_SPHERE}")), diffuse);
        assert!(
            folder.run("check a.frag").err.contains(&format!("nothing feeds the attribute `{name}`, so it is one"))
        );
    }
}
