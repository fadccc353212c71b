//! The one place where evidence becomes a role. Knows nothing of the graph or of any rule.

use super::evidence::{Evidence, Strength};
use super::meaning::Meaning;
use crate::lang::glsl::graph::{Input, InputKind};

/// The evidence about one input, the strongest first. Of two equally strong pieces the earlier comes first.
#[derive(Clone, Debug, Default)]
pub struct Decision {
    evidence: Vec<Evidence>,
    meaning: Meaning,
}

impl Decision {
    pub fn add(&mut self, input: &Input, evidence: Evidence) {
        let is_repeated = |known: &Evidence| known.meaning == evidence.meaning && known.strength == evidence.strength;
        if !is_admissible(input, &evidence) || self.evidence.iter().any(is_repeated) {
            return;
        }
        let place = self.evidence.partition_point(|known| known.strength >= evidence.strength);
        self.evidence.insert(place, evidence);

        // The strongest evidence gives the role, and all that agrees with it fills in the details.
        self.meaning = self.evidence[0].meaning;
        for other in &self.evidence {
            if other.meaning.role == self.meaning.role {
                self.meaning = self.meaning.completed_by(other.meaning);
            }
        }
    }

    pub fn meaning(&self) -> Meaning {
        self.meaning
    }

    pub fn strongest(&self) -> Option<&Evidence> {
        self.evidence.first()
    }

    pub fn strength(&self) -> Option<Strength> {
        self.strongest().map(|evidence| evidence.strength)
    }
}

fn is_admissible(input: &Input, evidence: &Evidence) -> bool {
    let role = evidence.meaning.role;
    // The scene would replace the value that the source gives, and a mere word in a name does not justify that.
    let is_outranked = input.has_initialiser && role.is_fed() && evidence.strength == Strength::Name;
    role.suits(input.ty, input.kind == InputKind::Attribute) && !is_outranked
}
