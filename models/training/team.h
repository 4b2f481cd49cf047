#pragma once

#include <barrier>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace graphkiln {

// A fixed group of threads that work on one thing at a time.
class Team {
 public:
  explicit Team(int size);
  ~Team();

  int size() const { return static_cast<int>(failures_.size()); }

  // Calls work(member) on each member's thread, of which 0 is the caller's, and waits for all.
  // What one throws, such as std::bad_alloc, is thrown here.
  void Run(std::function<void(int)> work);

  // Runs work(member, begin, end) over [0, count), `grain` at a time, on whichever member is free.
  void Share(size_t count, size_t grain, const std::function<void(int, size_t, size_t)>& work);

 private:
  void DoShare(int member);

  std::function<void(int)> work_;  // Empty tells the helpers to leave.
  std::vector<std::exception_ptr> failures_;
  std::barrier<> barrier_;
  std::vector<std::jthread> helpers_;
};

}  // namespace graphkiln
