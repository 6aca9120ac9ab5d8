#pragma once

#include "pretrained/frozen_layers.h"

namespace crosscap::pretrained {

// What the image and text towers of SigLIP and CLIP share. Zhai et al., "Sigmoid Loss for Language Image
// Pre-Training", ICCV 2023; Radford et al., "Learning Transferable Visual Models From Natural Language
// Supervision", ICML 2021.

/// The part of config.json about the "vision" or "text" tower, with the defaults that the file leaves out.
Json towerConfig(const Json& config, const std::string& tower);

TransformerShape towerShape(const Json& ofTower, const std::string& model);

/// `tower` is "vision_model" or "text_model".
std::vector<TransformerLayer> towerLayers(const Weights& weights, const std::string& tower,
                                          const TransformerShape& shape, bool causal, const Compute& compute);

struct ImageTowerDesign {
    TransformerShape shape;
    std::int64_t patch = 0;
    std::int64_t mapSide = 0;
};

/// Throws InputError unless the tower takes pictures of that side.
ImageTowerDesign towerDesign(const Json& ofTower, const std::string& model, std::int64_t side);

/// From pixels to [images, patches, width].
std::function<Tensor(const Tensor&)> sigLipTrunk(const Weights& weights, const ImageTowerDesign& design,
                                                 const Compute& compute);

/// Gives the tokens from `firstToken` on.
Tensor throughLayers(const std::vector<TransformerLayer>& layers, Tensor states, std::int64_t firstToken = 0);

} // namespace crosscap::pretrained
