# Calls the three main RPCs with nothing but code generated from the protos, and gRPC's default
# limits. Usage: ruby -I GENERATED ruby_client.rb HOST:PORT. It prints what it received, as JSON.
require 'json'
require 'graphkiln/v1/graph_service_services_pb'

include Graphkiln::V1

SERVICE = GraphService::Stub.new(ARGV.fetch(0), :this_channel_is_insecure)

# No graph here is large enough to be cut into pieces.
def generate(model, count)
  replies = SERVICE.generate_graphs(GenerateGraphsRequest.new(model:, count:, seed: 1))
  replies.flat_map { |reply| reply.chunk.graphs.to_a }
end

def train(model, graphs, **family)
  request = TrainRequest.new(model:, data: { graphs: }, options: { steps: 5, seed: 1 }, **family)
  SERVICE.train(request).map(&:job).last
end

def ring(size)
  nodes = 0...size
  Graph.new(node_count: size, edges: nodes.flat_map { |node| [node, (node + 1) % size] },
            node_features: { width: 2, values: nodes.flat_map { |node| [node % 3, node % 5] } })
end

# Each of the two large answers is over 4 MiB.
grids = generate('grid', 5000)
generator = train('mine', grids.first(8), graphrnn: {})
encoder = train('encoder', [ring(50)], graphsage: { dim: 128 })
vectors = SERVICE.embed_nodes(
  EmbedNodesRequest.new(model: 'encoder', data: { graphs: [ring(10_000)] })
).to_a

puts JSON.generate(
  grids: grids.size,
  grid_bytes: grids.sum { |graph| Graph.encode(graph).bytesize },
  first_grid: grids.first.edges.each_slice(2).to_a,
  jobs: [generator, encoder].map { |job| [job.state, job.model_version] },
  samples: generate('mine', 3).size,
  ids: vectors.flat_map { |reply| reply.ids.to_a },
  values: vectors.sum { |reply| reply.values.size },
  last_vector: vectors.last.values.to_a.last(128)
)
