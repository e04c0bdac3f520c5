//! The reductions that floats allow where the rules are groups. They dissolve what hangs on a hub.
//!
//! Take a variable whose one group lets it in unless one other member, and never more, is in. It
//! gives a factor of 1 + weight, by which the weights of those members are divided.

use vsets_exact::Reduced;
use vsets_graph_core::Graph;
use vsets_graph_core::log_space::ln_add;
use vsets_sis::{Family, Rule};

/// Only groups up to this size are sought within others.
const MAX_IMPLYING_SIZE: usize = 8;

/// The weights are those of the variables among the nodes that remain.
pub(super) fn fold(Family { graph, ln_weights, rule }: Family<'_>) -> Reduced<f64, f64> {
    let variables = ln_weights.len();
    let mut live: Vec<_> =
        graph.vertices().map(|it| it < variables || graph.degree(it) > 1).collect();
    if rule == Rule::NotAll {
        drop_implied(graph, variables, &mut live);
    }
    let mut degrees: Vec<_> = graph
        .vertices()
        .map(|it| graph.neighbors(it).filter(|&other| live[other]).count())
        .collect();
    // Dividing each member at once would be quadratic at a hub.
    let mut ln_divisors = vec![0.0; graph.vertex_count()];
    let ln_weight = |v: usize, ln_divisors: &[f64]| {
        ln_weights[v] - graph.neighbors(v).map(|group| ln_divisors[group]).sum::<f64>()
    };
    let mut waiting: Vec<_> = (0..variables).filter(|&v| degrees[v] < 2).collect();
    let mut factor = 0.0;
    while let Some(v) = waiting.pop() {
        let group = graph.neighbors(v).find(|&group| live[group]);
        if !live[v] || rule == Rule::NotAll && group.is_some_and(|group| degrees[group] > 2) {
            continue;
        }
        let ln_free = ln_add(0.0, ln_weight(v, &ln_divisors));
        (live[v], factor) = (false, factor + ln_free);
        let Some(group) = group else { continue };
        ln_divisors[group] += ln_free;
        degrees[group] -= 1;
        if degrees[group] == 1 {
            live[group] = false;
            let last = graph.neighbors(group).find(|&u| live[u]).expect("one member is left");
            degrees[last] -= 1;
            waiting.extend((degrees[last] < 2).then_some(last));
        }
    }
    let nodes: Vec<_> = graph.vertices().filter(|&it| live[it]).collect();
    let kept = nodes.iter().take_while(|&&it| it < variables);
    Reduced { weights: kept.map(|&v| ln_weight(v, &ln_divisors)).collect(), nodes, factor }
}

/// A set that does not hold a group whole does not hold one around it either.
fn drop_implied(graph: &Graph, variables: usize, live: &mut [bool]) {
    for group in variables..graph.vertex_count() {
        let members = graph.neighbors(group);
        if live[group]
            && members.len() <= MAX_IMPLYING_SIZE
            && let Some(rarest) = members.clone().min_by_key(|&v| graph.degree(v))
        {
            for other in graph.neighbors(rarest).filter(|&other| other != group) {
                live[other] = live[other] && !members.clone().all(|v| graph.has_edge(v, other));
            }
        }
    }
}
