// Loads an export with LoadSavedModel, the loader that TF Serving uses, and runs both of its
// signatures. No Python is in the process.
//
// Usage: load_check VERSION_FOLDER OP_LIBRARY...

#include <dlfcn.h>

#include <cmath>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tensorflow/cc/saved_model/loader.h"

namespace tf = tensorflow;

namespace {

const std::vector<std::string> kSentences = {
    "Floods have closed the valley road.", "", "Now to sport, and a late goal won the cup."};
constexpr int kEvidenceChannels = 2;

std::map<std::string, tf::Tensor> Inputs() {
  const int count = kSentences.size();
  tf::Tensor sentences(tf::DT_STRING, {1, count});
  for (int i = 0; i < count; ++i) sentences.flat<tf::tstring>()(i) = kSentences[i];
  tf::Tensor lengths(tf::DT_INT32, {1});
  lengths.flat<int>()(0) = count;
  tf::Tensor evidence(tf::DT_FLOAT, {1, count, kEvidenceChannels});
  evidence.flat<float>().setZero();
  return {{"sentences", sentences}, {"lengths", lengths}, {"evidence", evidence}};
}

// Returns what is wrong, or nothing.
std::string Check(const tf::SavedModelBundleLite& bundle, const std::string& name) {
  const auto found = bundle.GetSignatures().find(name);
  if (found == bundle.GetSignatures().end()) return "there is no such signature";
  const tf::SignatureDef& signature = found->second;

  const auto inputs = Inputs();
  std::vector<std::pair<std::string, tf::Tensor>> feeds;
  for (const auto& [key, tensor] : signature.inputs()) {
    if (!inputs.count(key)) return "it takes an unknown input, " + key;
    feeds.emplace_back(tensor.name(), inputs.at(key));
  }
  std::vector<std::string> fetches;
  for (const std::string key : {"scores", "settings"}) {
    if (!signature.outputs().contains(key)) return "it lacks the output " + key;
    fetches.push_back(signature.outputs().at(key).name());
  }
  std::vector<tf::Tensor> outputs;
  const auto status = bundle.GetSession()->Run(feeds, fetches, {}, &outputs);
  if (!status.ok()) return status.ToString();

  const tf::Tensor& scores = outputs[0];
  if (scores.dtype() != tf::DT_FLOAT || scores.dims() != 3 || scores.dim_size(0) != 1 ||
      scores.dim_size(1) != static_cast<int>(kSentences.size())) {
    return "its scores are " + scores.DebugString();
  }
  for (int i = 0; i < scores.NumElements(); ++i) {
    if (!std::isfinite(scores.flat<float>()(i))) return "its scores are not finite";
  }
  if (outputs[1].dtype() != tf::DT_STRING || outputs[1].NumElements() != 1) {
    return "its settings are not one string for each transcript";
  }
  std::cout << name << ": ok, scores " << scores.shape().DebugString() << "\n";
  return "";
}

int Fail(const std::string& subject, const std::string& cause) {
  std::cerr << subject << ": " << cause << "\n";
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return Fail("Usage", "load_check VERSION_FOLDER OP_LIBRARY...");
  for (int i = 2; i < argc; ++i) {
    if (!dlopen(argv[i], RTLD_NOW)) return Fail(argv[i], dlerror());
  }
  tf::SavedModelBundleLite bundle;
  const auto status =
      tf::LoadSavedModel(tf::SessionOptions(), tf::RunOptions(), argv[1], {"serve"}, &bundle);
  if (!status.ok()) return Fail(argv[1], status.ToString());
  for (const std::string name : {"serving_default", "with_evidence"}) {
    if (const std::string fault = Check(bundle, name); !fault.empty()) return Fail(name, fault);
  }
}
