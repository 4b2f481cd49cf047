#pragma once

#include <memory>
#include <utility>

#include "graphkiln/v1/graph.pb.h"
#include "server/workers/ordered_stream.h"

namespace graphkiln {

// Stands between an inference and the outlet of its request.
class Relay : public Outlet<v1::Features> {
 public:
  explicit Relay(std::shared_ptr<Outlet<v1::Features>> outlet) : outlet_(std::move(outlet)) {}

  bool abandoned() const final { return outlet_->abandoned(); }
  void Fail(absl::Status status) final { outlet_->Fail(std::move(status)); }

 protected:
  const std::shared_ptr<Outlet<v1::Features>>& outlet() const { return outlet_; }

 private:
  const std::shared_ptr<Outlet<v1::Features>> outlet_;
};

}  // namespace graphkiln
