#include "shell/panels.h"

#include "captions/captions_panel.h"
#include "gap/gap_panel.h"
#include "results/results_panel.h"
#include "review/review_panel.h"
#include "splits/splits_panel.h"
#include "training/training_panel.h"
#include "triplets/triplets_panel.h"

namespace crosscap {

std::vector<Panel*> createPanels(Session& session) {
    return {
        new SplitsPanel(session),   new TrainingPanel(session), new GapPanel(session),
        new TripletsPanel(session), new CaptionsPanel(session), new ResultsPanel(session),
        new ReviewPanel(session),
    };
}

} // namespace crosscap
