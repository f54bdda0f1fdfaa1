#include "bow/search/measures/transport.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/successive_shortest_path_nonnegative_weights.hpp>
#include <cmath>

namespace bow {
namespace {

using Edge = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor;

struct Route {
  int64_t capacity = 0;
  int64_t cost = 0;
  int64_t spare = 0;
  Edge back;
};

using Network = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Route>;

/// The solver needs exact arithmetic, so weights and costs are scaled by this and rounded to integers.
constexpr double kUnits = 1e14;

void connect(Network& network, size_t from, size_t to, double capacity, double cost) {
  // Every capacity is at least one: the solver adds up the distances of all vertices, so all must be
  // reachable.
  const int64_t units = std::max(1LL, std::llround(capacity * kUnits));
  const int64_t price = std::llround(cost * kUnits);
  const Edge there = boost::add_edge(from, to, Route{units, price, 0, {}}, network).first;
  network[there].back = boost::add_edge(to, from, Route{0, -price, 0, there}, network).first;
}

}  // namespace

double least_transport_cost(std::span<const double> supplies, std::span<const double> capacities,
                            const Matrix& costs) {
  const size_t source = supplies.size() + capacities.size();
  const size_t sink = source + 1;
  Network network(sink + 1);
  for (size_t i = 0; i < supplies.size(); ++i) {
    connect(network, source, i, supplies[i], 0);
    for (size_t j = 0; j < capacities.size(); ++j) connect(network, i, supplies.size() + j, 1, costs[i][j]);
  }
  for (size_t j = 0; j < capacities.size(); ++j)
    connect(network, supplies.size() + j, sink, capacities[j], 0);

  boost::successive_shortest_path_nonnegative_weights(
      network, source, sink,
      boost::capacity_map(boost::get(&Route::capacity, network))
          .residual_capacity_map(boost::get(&Route::spare, network))
          .weight_map(boost::get(&Route::cost, network))
          .reverse_edge_map(boost::get(&Route::back, network)));

  double total = 0;
  for (const Edge edge : boost::make_iterator_range(boost::edges(network))) {
    const Route& route = network[edge];
    if (route.capacity > 0)
      total += static_cast<double>(route.capacity - route.spare) * static_cast<double>(route.cost);
  }
  return total / (kUnits * kUnits);
}

}  // namespace bow
