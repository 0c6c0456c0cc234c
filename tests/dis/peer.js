// A DIS peer that shares no code with the product: node peer.js customer|provider LISTEN SEND
// It does one resupply and one repair, prints what it heard as JSON, and leaves.
const dis = require("open-dis/dist/dis7.min.js");
const socket = require("dgram").createSocket("udp4");

const [role, listenPort, sendPort] = process.argv.slice(2);
const ME = { siteID: 4, applicationID: 5, entityID: 6 };
const DIESEL = { entityKind: 6, domain: 3, country: 0, category: 3, subcategory: 2 };
const CLASSES = {
  1: dis.EntityStatePdu,
  5: dis.ServiceRequestPdu,
  6: dis.ResupplyOfferPdu,
  7: dis.ResupplyReceivedPdu,
  9: dis.RepairCompletePdu,
  10: dis.RepairResponsePdu,
};
const heard = {};
let other, place;

function send(type, fill, then) {
  const pdu = new CLASSES[type]();
  pdu.exerciseID = 1;
  fill(pdu);
  const stream = new dis.OutputStream(new ArrayBuffer(1500));
  pdu.encodeToBinary(stream);
  const bytes = Buffer.from(stream.toByteArray());
  bytes.writeUInt16BE(bytes.length, 8);
  socket.send(bytes, Number(sendPort), "127.0.0.1", then);
}

function sendLogistics(type, fields, quantity) {
  send(type, (pdu) => {
    const [customer, provider] = Object.keys(pdu).filter((key) => key.endsWith("EntityID"));
    Object.assign(pdu[customer], role === "customer" ? ME : other);
    Object.assign(pdu[provider], role === "customer" ? other : ME);
    Object.assign(pdu, fields);
    if (quantity === undefined) return;
    const supply = new dis.SupplyQuantity();
    Object.assign(supply.supplyType, DIESEL);
    supply.quantity = quantity;
    Object.assign(pdu, { supplies: [supply], numberOfSupplyTypes: 1 });
  });
}

function sendState(appearance, then) {
  const fill = (pdu) => {
    Object.assign(pdu.entityID, ME);
    Object.assign(pdu.entityLocation, place);
    pdu.marking.setMarking("NODE");
    pdu.entityAppearance = appearance;
    pdu.capabilities = role === "provider" ? 10 : 0;
  };
  send(1, fill, then);
}

function leave() {
  socket.removeAllListeners("message");
  console.log(JSON.stringify(heard));
  sendState(1 << 23, () => socket.close());
}

const REACTIONS = {
  1(pdu) {
    const isFirst = !other;
    [other, place] = [pdu.entityID, pdu.entityLocation];
    sendState(0);
    if (!isFirst) return;
    heard.marking = pdu.marking.getMarking();
    heard.capabilities = pdu.capabilities;
    heard.country = pdu.entityType.country;
    if (role === "customer") sendLogistics(5, { serviceTypeRequested: 1 }, 500.5);
  },
  5(pdu) {
    if (pdu.serviceTypeRequested === 2) return sendLogistics(9, { repair: 1 });
    heard.requested = pdu.supplies[0].quantity;
    heard.category = pdu.supplies[0].supplyType.category;
    sendLogistics(6, {}, heard.requested);
  },
  6(pdu) {
    heard.offered = pdu.supplies[0].quantity;
    sendLogistics(7, {}, 400.25);
    sendLogistics(5, { serviceTypeRequested: 2 });
  },
  7(pdu) {
    heard.received = pdu.supplies[0].quantity;
  },
  9(pdu) {
    heard.repair = pdu.repair;
    sendLogistics(10, { repairResult: 1 });
    leave();
  },
  10(pdu) {
    heard.result = pdu.repairResult;
    leave();
  },
};

socket.on("message", (bytes) => {
  const type = bytes[2];
  if (!CLASSES[type]) return;
  const pdu = new CLASSES[type]();
  pdu.initFromBinary(new dis.InputStream(new Uint8Array(bytes).buffer));
  REACTIONS[type](pdu);
});
socket.bind(Number(listenPort), "127.0.0.1");
