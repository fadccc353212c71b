//! Joins changes that were made to two copies of the settings.

use std::collections::BTreeMap;

use super::{Settings, View};

/// Gives `target` each entry that differs between `before` and `after`, and takes away each that `after` has lost.
pub fn merge_entries<T: Clone + PartialEq>(
    target: &mut BTreeMap<String, T>,
    before: &BTreeMap<String, T>,
    after: &BTreeMap<String, T>,
) {
    target.retain(|name, _| after.contains_key(name) || !before.contains_key(name));
    for (name, value) in after {
        if before.get(name) != Some(value) {
            target.insert(name.clone(), value.clone());
        }
    }
}

fn merge_value<T: Clone + PartialEq>(target: &mut T, before: &T, after: &T) {
    if before != after {
        target.clone_from(after);
    }
}

impl Settings {
    /// Makes the changes that lead from `before` to `after`, and leaves the rest as it is.
    pub fn merge(&mut self, before: &Self, after: &Self) {
        // Naming every field makes the compiler point here when one is added.
        let Self {
            values,
            shelved,
            lights,
            roles,
            model,
            placement,
            environment,
            camera,
            entry,
            program,
            view,
            flags,
            passes,
            opening: _,
        } = self;
        merge_entries(flags, &before.flags, &after.flags);
        merge_entries(passes, &before.passes, &after.passes);
        merge_entries(values, &before.values, &after.values);
        merge_entries(lights, &before.lights, &after.lights);
        merge_entries(roles, &before.roles, &after.roles);
        merge_value(shelved, &before.shelved, &after.shelved);
        merge_value(model, &before.model, &after.model);
        merge_value(placement, &before.placement, &after.placement);
        merge_value(environment, &before.environment, &after.environment);
        merge_value(camera, &before.camera, &after.camera);
        merge_value(entry, &before.entry, &after.entry);
        merge_value(program, &before.program, &after.program);
        view.merge(&before.view, &after.view);
    }
}

impl View {
    fn merge(&mut self, before: &Self, after: &Self) {
        let Self { background, time, speed, period, exposure, tone_map, srgb, blending, culling, backdrop, floor } =
            self;
        merge_value(background, &before.background, &after.background);
        merge_value(time, &before.time, &after.time);
        merge_value(speed, &before.speed, &after.speed);
        merge_value(period, &before.period, &after.period);
        merge_value(exposure, &before.exposure, &after.exposure);
        merge_value(tone_map, &before.tone_map, &after.tone_map);
        merge_value(srgb, &before.srgb, &after.srgb);
        merge_value(blending, &before.blending, &after.blending);
        merge_value(culling, &before.culling, &after.culling);
        merge_value(backdrop, &before.backdrop, &after.backdrop);
        merge_value(floor, &before.floor, &after.floor);
    }
}
