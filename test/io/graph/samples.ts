/** One graph in every format: the path 1 – 2 – 3 – 4 with lengths 1.5, 2 and 40. */
export const SAMPLES = {
  'snap.txt': '# Undirected graph\n# FromNodeId\tToNodeId\n1\t2\t1.5\n2\t3\t2\n3\t4\t40\n',
  'named.csv': 'id,Target,Source,Type,length_km\n7,1,2,road,1.5\n8,2,3,road,2\n9,3,4,road,40\n',
  'numbered.cedge': '0 1 2 1.5\n1 2 3 2\n2 3 4 40\n',
  'networkx.edgelist':
    "1 2 {'weight': 1.5}\n2 3 {'name': 'a, b', 'weight': 2}\n3 4 {'weight': 40}\n",
  'osmnx.csv':
    'u,v,key,oneway,length\n1,2,0,False,1.5\n2,3,0,True,2\n3,2,0,True,2\n3,4,0,False,40\n',
  'pgrouting.csv':
    'id,source,target,cost,reverse_cost\n1,1,2,1.5,1.5\n2,2,3,2,-1\n3,2,3,-1,2\n4,3,4,40,40\n',
  'dense.mtx':
    '%%MatrixMarket matrix array real symmetric\n%\n4 4\n0\n1.5\n0\n0\n0\n2\n0\n0\n4E1\n0\n',
  'dimacs.gr': 'c a path\np sp 4 6\na 1 2 1.5\na 2 1 1.5\na 2 3 2\na 3 2 2\na 3 4 40\na 4 3 40\n',
  'metis.graph': '% a path\n4 3 011\n9 2 1.5\n9 1 1.5 3 2\n9 2 2 4 40\n9 3 40\n',
  'symmetric.mtx':
    '%%MatrixMarket matrix coordinate real symmetric\n% a path\n4 4 3\n2 1 1.5\n3 2 2\n4 3 4e1\n',
};
