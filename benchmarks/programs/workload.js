// Calls, arrays, objects, strings, regular expressions, JSON and exceptions.
var seed = 1;
function random(limit) {
  seed = seed * 16807 % 2147483647;
  return seed % limit;
}

function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
print("fibonacci", fibonacci(24));

function countPrimes(limit) {
  var composite = new Uint8Array(limit), count = 0;
  for (var i = 2; i < limit; i++) {
    if (composite[i]) continue;
    count++;
    for (var j = i * i; j < limit; j += i) composite[j] = 1;
  }
  return count;
}
print("primes", countPrimes(200000));

function Tree(depth) {
  this.left = depth ? new Tree(depth - 1) : null;
  this.right = depth ? new Tree(depth - 1) : null;
}
Tree.prototype.size = function () { return this.left ? 1 + this.left.size() + this.right.size() : 1; };
print("tree", new Tree(13).size());

var records = [];
for (var i = 0; i < 2000; i++)
  records.push({id: i, name: "n" + random(1e6).toString(36), weight: random(1e4) / 16});
records = JSON.parse(JSON.stringify(records));
records.sort(function (a, b) { return a.weight - b.weight || a.id - b.id; });
print("median", JSON.stringify(records[1000]));

var text = records.map(function (record) { return record.name; }).join(" ");
print("matches", text.match(/\b\w*[aeiou]\d+\b/g).length,
      text.replace(/(\d)([a-z])/g, "$2$1").toUpperCase().slice(-40));

var caught = 0;
for (i = 0; i < 2000; i++) {
  try {
    if (i % 3) null.field; else throw new RangeError("at " + i);
  } catch (error) {
    caught += error.name.length;
  }
}
print("caught", caught);
print(Math.sqrt(2).toFixed(12), (1 / 3).toExponential(5), 0.1 + 0.2, -7 % 3, 1 << 31, -1 >>> 0,
      parseFloat("1e-310"), new Date(1e12).toISOString(), encodeURIComponent("\u20ac"), NaN < 1);
